//! Canvases as SVG. Animations need no script, so they play in an `img` element.

use std::fmt::Write;

use puzzlepipe_api::xml::escaped;

use crate::canvas::{Canvas, Corners, Mark, Rect, Segment, outline};
use crate::layout::Still;

fn number(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}

fn point((x, y): (f32, f32)) -> String {
    format!("{} {}", number(x), number(y))
}

/// The start of the element for a box.
fn element(rect: Rect, corners: Corners) -> String {
    if corners.0 == corners.1 {
        let [x, y, width, height, radius] =
            [rect.x, rect.y, rect.width, rect.height, corners.0].map(number);
        return format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#);
    }
    let step = |segment| match segment {
        Segment::Start(to) => format!("M{}", point(to)),
        Segment::Line(to) => format!("L{}", point(to)),
        Segment::Curve(points) => format!("C{}", points.map(point).join(" ")),
    };
    format!(
        r#"<path d="{}Z""#,
        outline(rect, corners)
            .into_iter()
            .map(step)
            .collect::<String>()
    )
}

fn write_marks(canvas: &Canvas, out: &mut String) {
    for mark in &canvas.marks {
        _ = match mark {
            Mark::Filled(rect, corners, colour) => {
                writeln!(out, r#"{} fill="{colour}"/>"#, element(*rect, *corners))
            }
            Mark::Outline(rect, corners, colour, width) => {
                let start = element(*rect, *corners);
                writeln!(
                    out,
                    r#"{start} fill="none" stroke="{colour}" stroke-width="{width}"/>"#
                )
            }
            Mark::Triangle(corners, colour) => {
                writeln!(
                    out,
                    r#"<path d="M{}Z" fill="{colour}"/>"#,
                    corners.map(point).join("L")
                )
            }
            Mark::Text {
                text,
                x,
                y,
                size,
                colour,
                is_centred,
            } => {
                let [x, y, size] = [*x, *y, *size].map(number);
                let anchor = if *is_centred {
                    r#" text-anchor="middle""#
                } else {
                    ""
                };
                let text = escaped(text);
                writeln!(
                    out,
                    r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{anchor}>{text}</text>"#
                )
            }
        };
    }
}

fn document(canvas: &Canvas, title: &str, body: &str) -> String {
    let Canvas { width, height, .. } = canvas;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="'DejaVu Sans Condensed', Helvetica, Arial, sans-serif" font-weight="bold">
<title>{}</title>
{body}</svg>
"#,
        escaped(title)
    )
}

pub(crate) fn still(canvas: &Canvas, title: &str) -> String {
    let mut body = String::new();
    write_marks(canvas, &mut body);
    document(canvas, title, &body)
}

/// An animated SVG. The first frame is always drawn, and each later frame covers it for a time, so
/// a viewer without animation shows the first.
pub(crate) fn animation(stills: &[Still], title: &str) -> String {
    let total: u32 = stills.iter().map(|still| still.milliseconds).sum();
    let mut body = String::new();
    let mut start = 0;
    for Still {
        canvas,
        milliseconds,
    } in stills
    {
        let [from, until] =
            [start, start + milliseconds].map(|time| f64::from(time) / f64::from(total));
        if start == 0 {
            body += "<g>\n";
        } else {
            _ = writeln!(
                body,
                r#"<g visibility="hidden"><animate attributeName="visibility" values="hidden;visible;hidden" keyTimes="0;{from:.5};{until:.5}" calcMode="discrete" dur="{total}ms" repeatCount="indefinite"/>"#
            );
        }
        write_marks(canvas, &mut body);
        body += "</g>\n";
        start += milliseconds;
    }
    document(
        stills
            .first()
            .map_or(&Canvas::default(), |first| &first.canvas),
        title,
        &body,
    )
}
