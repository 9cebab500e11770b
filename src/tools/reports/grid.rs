//! A table of pictures, each of which opens a part of the page over it.

use super::escaped::Escaped;
use super::{Badge, Page, Picture};

pub(crate) struct Cell {
    pub picture: Option<Picture>,
    pub badge: Badge,
    /// Shown under the pointer.
    pub tip: String,
    /// The id of a [`Page::pop_up`].
    pub opens: String,
}

pub(crate) struct Row {
    pub title: String,
    /// `None` leaves a gap.
    pub cells: Vec<Option<Cell>>,
}

impl Page {
    pub fn grid(&mut self, columns: &[String], rows: impl IntoIterator<Item = Row>) {
        self.line(format_args!("<table class=\"grid\" style=\"--columns: {}\">\n<tr><td></td>", columns.len()));
        for column in columns {
            self.line(format_args!("<th scope=\"col\">{}</th>", Escaped(column)));
        }
        self.line("</tr>");
        for row in rows {
            self.line(format_args!("<tr><th scope=\"row\">{}</th>", Escaped(&row.title)));
            for (cell, column) in row.cells.into_iter().zip(columns) {
                let Some(Cell { picture, badge, tip, opens }) = cell else {
                    self.line("<td></td>");
                    continue;
                };
                let picture = picture.map(|picture| picture.markup(&format!("{}, {column}", row.title)));
                let link = format!("<a href=\"#{}\" title=\"{}\">", Escaped(opens), Escaped(tip));
                self.line(format_args!("<td>{link}{}{badge}</a></td>", picture.unwrap_or_default()));
            }
            self.line("</tr>");
        }
        self.line("</table>");
    }

    /// A part of the page that shows only while `#id` is in the address. `fill` adds what is in it.
    pub fn pop_up(&mut self, id: &str, badge: Badge, title: &str, fill: impl FnOnce(&mut Self)) {
        // A link to an id that nothing has closes it, without scrolling.
        self.line(format_args!("<aside id=\"{}\"><a class=\"shade\" href=\"#closed\"></a><article>", Escaped(id)));
        self.line(format_args!("<h2>{badge} {} <a href=\"#closed\">Close</a></h2>", Escaped(title)));
        fill(self);
        self.line("</article></aside>");
    }
}
