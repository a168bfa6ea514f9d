//! Time against work factor, with a name at every spot.

use anyhow::Result;
use plotters::{prelude::*, style::text_anchor::HPos};

use super::{GREY, GRID, Series, axis, colour, font, legend, svg, time_tick};
use crate::{duration, lookup::extent};

/// A family, with its work factor and its time.
pub struct Spot {
    pub name: String,
    pub bits: f64,
    pub ns: f64,
}

/// Spots that are no more bits apart than this have their names in one column.
const NEAR: f64 = 1.5;
/// A stretch of more bits than this with no spot is cut out of the axis.
const FAR: f64 = 12.0;
/// The bits that are shown on either side of a run of spots.
const ROOM: [f64; 2] = [1.0, 4.2];
/// The pixels between two names.
const LINE: i32 = 15;

/// `marks` are times that have no work factor, and are drawn right across.
pub fn scatter(
    [title, x_unit, y_unit]: [&str; 3],
    series: &[Series<Spot>],
    marks: &[(&str, f64)],
) -> Result<Option<String>> {
    let mut spots = Vec::from_iter(
        series.iter().enumerate().flat_map(|(index, (_, spots))| spots.iter().map(move |spot| (index, spot))),
    );
    spots.sort_by(|a, b| a.1.bits.total_cmp(&b.1.bits));
    let times = axis(spots.iter().map(|(_, spot)| spot.ns).chain(marks.iter().map(|mark| mark.1)));
    let Some(times) = times.filter(|_| !spots.is_empty()) else { return Ok(None) };

    // The stretches of the axis that are shown, end to end.
    let runs = spots.chunk_by(|a, b| b.1.bits - a.1.bits <= FAR);
    let shown = Vec::from_iter(runs.map(|run| [run[0].1.bits - ROOM[0], run[run.len() - 1].1.bits + ROOM[1]]));
    let place = |bits: f64| shown.iter().map(|&[start, end]| bits.clamp(start, end) - start).sum::<f64>();

    svg(title, 600, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(68)
            .margin_left(8)
            .margin_right(16)
            .margin_bottom(56)
            .y_label_area_size(84)
            .build_cartesian_2d(0.0..place(f64::MAX), times)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().bold_line_style(GRID).light_line_style(TRANSPARENT).label_style(("sans-serif", 16));
        mesh.y_label_formatter(&time_tick).y_desc(y_unit).draw()?;
        let (across, down) = chart.plotting_area().get_pixel_range();
        let at = |bits, ns| chart.backend_coord(&(place(bits), ns));
        let column = |bits| at(bits, spots[0].1.ns).0;

        for &[start, end] in &shown {
            area.draw(&PathElement::new([(column(start), down.end), (column(end) - 8, down.end)], BLACK))?;
            area.draw(&PathElement::new([(column(start), down.start), (column(start), down.end)], GREY))?;
            for bits in ((start / 2.0).ceil() as i32..=((end - 1.0) / 2.0) as i32).map(|half| 2 * half) {
                let x = column(bits.into());
                area.draw(&PathElement::new([(x, down.end), (x, down.end + 5)], BLACK))?;
                area.draw_text(&bits.to_string(), &font(16, HPos::Center), (x, down.end + 16))?;
            }
        }
        area.draw_text(x_unit, &font(16, HPos::Center), (across.start.midpoint(across.end), down.end + 42))?;
        for (name, ns) in marks {
            let (y, label) = (at(0.0, *ns).1, format!("{name}, {}", duration(*ns)));
            area.draw(&PathElement::new([(across.start, y), (across.end, y)], GREY))?;
            area.draw_text(&label, &font(15, HPos::Right).color(&GREY), (across.end - 2, y - 9))?;
        }
        for (index, (name, _)) in series.iter().enumerate() {
            legend(area, index, name, (across.start + 6 + 170 * index as i32, 50))?;
        }

        for cluster in spots.chunk_by(|a, b| b.1.bits - a.1.bits <= NEAR) {
            let [first, last] = extent(cluster.iter().map(|(_, spot)| spot.bits)).unwrap_or_default();
            let is_crowded = spots.iter().any(|(_, spot)| spot.bits > last && spot.bits < last + ROOM[1]);
            let (x, side, gap) =
                if is_crowded { (column(first) - 24, HPos::Right, 3) } else { (column(last) + 24, HPos::Left, -3) };
            let mut cluster = cluster.to_vec();
            cluster.sort_by(|a, b| a.1.ns.total_cmp(&b.1.ns));
            // From the bottom up, a name moves only as far as it must to clear the one below.
            let mut y = i32::MAX;
            for (index, spot) in cluster {
                let centre = at(spot.bits, spot.ns);
                y = centre.1.min(y - LINE);
                area.draw(&PathElement::new([centre, (x + gap, y)], colour(index).mix(0.4)))?;
                area.draw(&Circle::new(centre, 4, colour(index).filled()))?;
                // A line that passes behind a name must not strike it out.
                let width = area.estimate_text_size(&spot.name, &font(15, side))?.0 as i32;
                let other = if is_crowded { x - width } else { x + width };
                area.draw(&Rectangle::new([(x.min(other), y - 7), (x.max(other), y + 7)], WHITE.filled()))?;
                area.draw_text(&spot.name, &font(15, side), (x, y))?;
            }
        }
        Ok(())
    })
}
