//! Three kinds of plot, with time on a logarithmic axis. Each is `None` if it would be empty.

mod scatter;

use std::iter::zip;

use anyhow::Result;
use plotters::{
    coord::{Shift, combinators::WithKeyPoints},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
pub use scatter::{Spot, scatter};

use crate::{Estimate, duration, lookup::extent};

const WIDTH: u32 = 880;
const GRID: RGBColor = RGBColor(225, 225, 225);
const GREY: RGBColor = RGBColor(90, 90, 90);
/// Okabe and Ito's colours, which colour-blind readers tell apart, with grey for their yellow.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(150, 150, 150),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A named line, or a named kind of dot.
pub type Series<T> = (String, Vec<T>);

fn colour(index: usize) -> RGBColor {
    COLOURS[index % COLOURS.len()]
}

fn font(size: u32, anchor: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", size)).pos(Pos::new(anchor, VPos::Center))
}

/// An axis from the round number below the values to the one above, with at most a dozen or so ticks.
fn axis(values: impl Iterator<Item = f64>) -> Option<WithKeyPoints<LogCoord<f64>>> {
    let [least, most] = extent(values)?;
    let steps: &[f64] = if most / least > 2000.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
    let round = Vec::from_iter((-3..20).flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power))));
    let (first, last) = (round.iter().rposition(|&tick| tick <= least)?, round.iter().position(|&tick| tick >= most)?);
    let ticks = &round[first..=last];
    Some((ticks[0] / 1.1..ticks[ticks.len() - 1] * 1.1).log_scale().with_key_points(ticks.to_vec()))
}

fn time_tick(nanoseconds: &f64) -> String {
    duration(*nanoseconds).replace(".00", "").replace(".0\u{a0}", "\u{a0}")
}

fn count_tick(count: &f64) -> String {
    let (size, prefix) = [(1e6, " M"), (1e3, " k")].into_iter().find(|(size, _)| count >= size).unwrap_or((1.0, ""));
    format!("{}{prefix}", count / size)
}

fn svg(title: &str, height: u32, draw: impl FnOnce(&Area) -> Result<()>) -> Result<Option<String>> {
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        area.fill(&WHITE)?;
        area.draw_text(title, &font(21, HPos::Left), (12, 20))?;
        draw(&area)?;
        area.present()?;
    }
    Ok(Some(svg))
}

fn legend(area: &Area, index: usize, name: &str, (x, y): (i32, i32)) -> Result<()> {
    area.draw(&Circle::new((x, y), 5, colour(index).filled()))?;
    Ok(area.draw_text(name, &font(16, HPos::Left), (x + 11, y))?)
}

/// Times in rows, with their intervals. A row has one dot of each series.
pub fn dots(title: &str, rows: &[&str], series: &[Series<Option<Estimate>>]) -> Result<Option<String>> {
    let values = Vec::from_iter(series.iter().flat_map(|(_, dots)| dots.iter().flatten().map(|dot| dot.value)));
    let Some(times) = axis(values.iter().copied()) else { return Ok(None) };
    let top = 66;
    svg(title, top + 24 * rows.len() as u32 + 56, |area| {
        let bottom = rows.len() as f64 - 0.5;
        let mut chart = ChartBuilder::on(area)
            .margin_top(top)
            .margin_left(190)
            .margin_right(30)
            .x_label_area_size(56)
            .build_cartesian_2d(times, bottom..-0.5)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().bold_line_style(GRID).light_line_style(TRANSPARENT).label_style(("sans-serif", 16));
        mesh.x_label_formatter(&time_tick).x_desc("Time for each item").draw()?;

        let (across, _) = chart.plotting_area().get_pixel_range();
        let at = |time: f64, row: f64| chart.backend_coord(&(time, row));
        for (row, name) in rows.iter().enumerate() {
            let y = at(values[0], row as f64).1;
            area.draw(&PathElement::new([(across.start, y), (across.end, y)], GRID))?;
            area.draw_text(name, &font(16, HPos::Right), (across.start - 8, y))?;
        }
        for (index, (name, dots)) in series.iter().enumerate() {
            legend(area, index, name, (across.start + 6 + 130 * index as i32, top as i32 - 16))?;
            for (row, dot) in zip(0.., dots).filter_map(|(row, dot)| Some((f64::from(row), (*dot)?))) {
                // Dots that share a row are staggered, so that none hides another.
                let row = row + 0.12 * (index as f64 - (series.len() - 1) as f64 / 2.0);
                let (centre, ends) =
                    (at(dot.value, row), dot.interval.unwrap_or([dot.value; 2]).map(|end| at(end, row)));
                let ends = ends.map(|(x, y)| (x.clamp(across.start, across.end), y));
                area.draw(&PathElement::new(ends, colour(index).stroke_width(2)))?;
                area.draw(&Circle::new(centre, 5, colour(index).filled()))?;
            }
        }
        Ok(())
    })
}

/// Times against a count, with their intervals. A series of fewer than two points is left out.
pub fn lines([title, x_unit, y_unit]: [&str; 3], series: &[Series<(f64, Estimate)>]) -> Result<Option<String>> {
    let drawn = Vec::from_iter(series.iter().enumerate().filter(|(_, (_, points))| points.len() > 1));
    let points = || drawn.iter().flat_map(|(_, (_, points))| points);
    let Some((counts, times)) = axis(points().map(|point| point.0)).zip(axis(points().map(|point| point.1.value)))
    else {
        return Ok(None);
    };
    svg(title, 420, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(44)
            .margin_left(8)
            .margin_right(240)
            .x_label_area_size(56)
            .y_label_area_size(84)
            .build_cartesian_2d(counts, times)?;
        let mut mesh = chart.configure_mesh();
        mesh.bold_line_style(GRID).light_line_style(TRANSPARENT).label_style(("sans-serif", 16));
        mesh.x_label_formatter(&count_tick).y_label_formatter(&time_tick).x_desc(x_unit).y_desc(y_unit).draw()?;
        for (place, &(index, (name, points))) in drawn.iter().enumerate() {
            let line = points.iter().map(|(count, time)| (*count, time.value));
            // A dot stands for a measurement, and a model has none.
            let dot = if points.iter().any(|(_, time)| time.interval.is_some()) { 3 } else { 0 };
            chart.draw_series(LineSeries::new(line, colour(index).filled().stroke_width(2)).point_size(dot))?;
            let bars = points.iter().filter_map(|(count, time)| Some(time.interval?.map(|end| (*count, end))));
            chart.draw_series(bars.map(|ends| PathElement::new(ends, colour(index))))?;
            legend(area, index, name, (WIDTH as i32 - 215, 56 + 22 * place as i32))?;
        }
        Ok(())
    })
}
