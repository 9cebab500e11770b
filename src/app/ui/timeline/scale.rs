//! Where the times of a clip lie on the screen.

use egui::Rangef;

/// Maps a clip's seconds to the screen.
pub(super) struct Scale {
    pub span: Rangef,
    pub seconds: [f64; 2],
}

impl Scale {
    pub fn x(&self, time: f64) -> f32 {
        self.span.min + ((time - self.seconds[0]) / (self.seconds[1] - self.seconds[0])) as f32 * self.span.span()
    }

    pub fn time(&self, x: f32) -> f64 {
        self.seconds[0] + f64::from((x - self.span.min) / self.span.span()) * (self.seconds[1] - self.seconds[0])
    }
}
