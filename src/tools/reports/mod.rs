//! Reports as one web page that holds its own pictures. All text that goes in stays text.

mod escaped;
#[cfg(feature = "app")]
pub(crate) mod grid;
pub(crate) mod junit;
mod picture;
#[cfg(feature = "app")]
pub(crate) mod review;

use std::fmt::{self, Display, Write};
use std::path::{Path, PathBuf};

use self::escaped::Escaped;
pub(crate) use self::picture::Picture;
use crate::base::diagnostic::Result;
use crate::base::io::{FileKind, Guard};

const STYLE: &str = include_str!("page.css");

/// The slider borrows its two pictures from the figures beside it, so that the page holds each only once.
const SLIDER: &str = r#"<figure><div class="slider"><img data-from="1" alt=""><img data-from="0" class="first" alt="">
<input type="range" value="50" step="any" aria-label="How much of the first picture shows"
 oninput="this.parentNode.style.setProperty('--cut', this.value + '%')"></div>
<figcaption>◂ drag to compare ▸</figcaption></figure>"#;
const FILL_SLIDERS: &str = "for (const copy of document.querySelectorAll('.slider img')) \
                            copy.src = copy.closest('.row').querySelectorAll('img')[copy.dataset.from].src";

/// A page is known by the script that fills its sliders.
pub(crate) const PAGE: FileKind = FileKind {
    noun: "a report that rigscope wrote",
    fits: |bytes| String::from_utf8_lossy(bytes).contains(&format!("<body onload=\"{FILL_SLIDERS}\">")),
};

/// Where the page for a folder lies.
pub(crate) fn file_in(folder: &Path) -> PathBuf {
    folder.join("index.html")
}

/// The colour of a badge.
#[derive(Clone, Copy)]
pub(crate) enum Tone {
    Bad,
    Doubtful,
    Neutral,
    Good,
}

/// A coloured word, such as `failed`.
pub(crate) struct Badge {
    tone: Tone,
    word: String,
}

impl Badge {
    pub fn new(tone: Tone, word: impl Display) -> Self {
        Self { tone, word: word.to_string() }
    }
}

impl Display for Badge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tone = match self.tone {
            Tone::Bad => "bad",
            Tone::Doubtful => "doubtful",
            Tone::Neutral => "neutral",
            Tone::Good => "good",
        };
        write!(f, "<span class=\"badge {tone}\">{}</span>", Escaped(&self.word))
    }
}

/// A picture with its caption.
pub(crate) struct Figure {
    pub picture: Picture,
    pub title: String,
    /// Faint, after the title.
    pub note: String,
}

impl Figure {
    pub fn new(picture: Picture, title: impl Display, note: impl Display) -> Self {
        Self { picture, title: title.to_string(), note: note.to_string() }
    }
}

/// How figures are laid out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// Large, side by side.
    Row,
    /// The same, and then the first two under a slider.
    RowWithSlider,
    /// Small, as many as fit.
    Gallery,
}

pub(crate) struct Page {
    text: String,
}

impl Page {
    pub fn new(verdict: Badge, title: impl Display, summary: impl Display) -> Self {
        let title = Escaped(title);
        let mut page = Self { text: String::new() };
        page.line("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">");
        page.line("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">");
        page.line(format_args!("<title>{}: {title}</title>\n<style>\n{STYLE}</style>", Escaped(&verdict.word)));
        page.line(format_args!("<body onload=\"{FILL_SLIDERS}\">\n<h1>{verdict} {title}</h1>"));
        page.remark(summary);
        page
    }

    fn line(&mut self, markup: impl Display) {
        // Writing to a string cannot fail.
        _ = writeln!(self.text, "{markup}");
    }

    /// A part of the page that `#id` leads to. `fill` adds what is in it.
    pub fn section(&mut self, id: &str, badge: Badge, title: &str, note: &str, fill: impl FnOnce(&mut Self)) {
        self.line(format_args!("<section id=\"{}\">", Escaped(id)));
        self.line(format_args!("<h2>{badge} {} <span class=\"faint\">{}</span></h2>", Escaped(title), Escaped(note)));
        fill(self);
        self.line("</section>");
    }

    pub fn heading(&mut self, title: impl Display) {
        self.line(format_args!("<h2>{}</h2>", Escaped(title)));
    }

    /// A faint paragraph.
    pub fn remark(&mut self, text: impl Display) {
        self.line(format_args!("<p class=\"faint\">{}</p>", Escaped(text)));
    }

    pub fn list(&mut self, items: impl IntoIterator<Item: Display>) {
        self.line("<ul>");
        for item in items {
            self.line(format_args!("<li>{}</li>", Escaped(item)));
        }
        self.line("</ul>");
    }

    /// A list that opens when its summary is clicked. Nothing is added for an empty one.
    pub fn folded_list(&mut self, summary: impl Display, items: impl IntoIterator<Item: Display>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.line(format_args!("<details><summary>{}</summary>", Escaped(summary)));
            self.list(items);
            self.line("</details>");
        }
    }

    pub fn figures(&mut self, layout: Layout, figures: &[Figure]) {
        self.line(if layout == Layout::Gallery { "<div class=\"gallery\">" } else { "<div class=\"row\">" });
        for Figure { picture, title, note } in figures {
            let caption = format!("{} <span class=\"faint\">{}</span>", Escaped(title), Escaped(note));
            self.line(format_args!("<figure>{}<figcaption>{caption}</figcaption></figure>", picture.markup(title)));
        }
        if layout == Layout::RowWithSlider {
            self.line(SLIDER);
        }
        self.line("</div>");
    }

    /// Writes the page into a folder, as [`file_in`] names it.
    pub fn write(mut self, folder: &Path, guard: &Guard) -> Result<()> {
        self.line("</body>\n</html>");
        guard.write(&file_in(folder), PAGE, self.text.as_bytes())
    }
}
