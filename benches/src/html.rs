//! The whole report as one HTML file that needs no other.

use ecmh_report::File;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

/// Each image becomes its SVG, and each link plain text. A run may come from anyone, so other markup is shown as text.
pub fn page(files: &[File]) -> File {
    let mut text = String::from(include_str!("head.html"));
    for page in files.iter().filter(|file| file.name.ends_with(".md")) {
        let mut is_in_image = false;
        let events = Parser::new_ext(&page.text, Options::ENABLE_TABLES).filter_map(|event| match event {
            Event::Start(Tag::Image { dest_url, .. }) => {
                is_in_image = true;
                let plot = files.iter().find(|file| file.name == *dest_url && file.name.ends_with(".svg"));
                plot.map(|plot| Event::Html(plot.text.as_str().into()))
            }
            Event::End(TagEnd::Image) => {
                is_in_image = false;
                None
            }
            _ if is_in_image => None,
            Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link) => None,
            Event::Html(markup) if markup.starts_with("<!--") => None,
            Event::Html(markup) | Event::InlineHtml(markup) => Some(Event::Text(markup)),
            event => Some(event),
        });
        html::push_html(&mut text, events);
    }
    File { name: "report.html".into(), text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_every_page_and_plot_and_no_markup_of_a_run() {
        let files =
            [("a.md", "![plot](p.svg) on a <b>bold</b> CPU"), ("p.svg", "<svg/>"), ("b.md", "[back](a.md) ![](a.md)")];
        let html = page(&files.map(|(name, text)| File { name: name.into(), text: text.into() })).text;
        assert!(html.ends_with("<p><svg/> on a &lt;b&gt;bold&lt;/b&gt; CPU</p>\n<p>back </p>\n"), "{html}");
    }
}
