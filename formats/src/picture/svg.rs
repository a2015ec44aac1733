//! Scenes as SVG. Animations need no script, so they play in an `img` element.

use std::fmt::Write;

use puzzlepipe_api::Rgb;

use super::layout::Still;
use crate::canvas::scene::{Corners, Mark, Rect, Scene, Segment, outline};
use crate::xml::escaped;

fn hex(Rgb(red, green, blue): Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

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

fn write_marks(scene: &Scene, out: &mut String) {
    for mark in &scene.marks {
        _ = match mark {
            Mark::Filled(rect, corners, colour) => writeln!(
                out,
                r#"{} fill="{}"/>"#,
                element(*rect, *corners),
                hex(*colour)
            ),
            Mark::Outline(rect, corners, colour, width) => {
                let start = element(*rect, *corners);
                writeln!(
                    out,
                    r#"{start} fill="none" stroke="{}" stroke-width="{width}"/>"#,
                    hex(*colour)
                )
            }
            Mark::Triangle(corners, colour) => {
                writeln!(
                    out,
                    r#"<path d="M{}Z" fill="{}"/>"#,
                    corners.map(point).join("L"),
                    hex(*colour)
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
                let (colour, text) = (hex(*colour), escaped(text));
                writeln!(
                    out,
                    r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{anchor}>{text}</text>"#
                )
            }
        };
    }
}

fn document(scene: &Scene, title: &str, body: &str) -> String {
    let Scene { width, height, .. } = scene;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="'DejaVu Sans Condensed', Helvetica, Arial, sans-serif" font-weight="bold">
<title>{}</title>
{body}</svg>
"#,
        escaped(title)
    )
}

pub(super) fn still(scene: &Scene, title: &str) -> String {
    let mut body = String::new();
    write_marks(scene, &mut body);
    document(scene, title, &body)
}

/// The first picture stays, and each other covers it for its time. So a viewer that plays nothing
/// shows the first.
pub(super) fn animation(stills: &[Still], title: &str) -> String {
    let total: u32 = stills.iter().map(|still| still.milliseconds).sum();
    let mut body = String::new();
    let mut start = 0;
    for Still {
        scene,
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
        write_marks(scene, &mut body);
        body += "</g>\n";
        start += milliseconds;
    }
    document(
        stills
            .first()
            .map_or(&Scene::default(), |first| &first.scene),
        title,
        &body,
    )
}
