//! Lists of patterns that choose clips.

use crate::base::io::text;
use crate::scene::{ClipId, SceneClip};

/// A pattern that begins with `!` says which clips are not meant, unless a clip has just that name.
struct Pattern<'a> {
    text: &'a str,
    is_negated: bool,
}

pub(crate) struct ClipPatterns<'a> {
    patterns: Vec<Pattern<'a>>,
    clips: &'a [SceneClip],
}

impl<'a> ClipPatterns<'a> {
    pub fn new(patterns: &'a [String], clips: &'a [SceneClip]) -> Self {
        let parse = |text: &'a String| match text.strip_prefix('!') {
            Some(rest) if !clips.iter().any(|clip| clip.name == *text) => Pattern { text: rest, is_negated: true },
            _ => Pattern { text, is_negated: false },
        };
        Self { patterns: patterns.iter().map(parse).collect(), clips }
    }

    /// The patterns that match no clip.
    pub fn unmatched(&self) -> impl Iterator<Item = &str> {
        let texts = self.patterns.iter().map(|pattern| pattern.text);
        texts.filter(|pattern| !self.clips.iter().any(|clip| text::matches(pattern, &clip.name)))
    }

    /// `None` if no pattern speaks of this clip. A negated one wins, wherever it stands.
    fn verdict(&self, clip: &SceneClip) -> Option<bool> {
        let matching = self.patterns.iter().filter(|pattern| text::matches(pattern.text, &clip.name));
        matching.map(|pattern| !pattern.is_negated).min()
    }

    /// A list of nothing but negated patterns starts from every clip.
    fn otherwise(&self) -> bool {
        !self.patterns.is_empty() && self.patterns.iter().all(|pattern| pattern.is_negated)
    }

    /// For each clip, whether its own name is chosen, or `None` if the patterns say nothing of it.
    pub fn verdicts(&self) -> Vec<Option<bool>> {
        self.clips.iter().map(|clip| self.verdict(clip).or(self.otherwise().then_some(true))).collect()
    }

    /// For each clip, whether its own name is chosen.
    pub fn by_name(&self) -> Vec<bool> {
        self.clips.iter().map(|clip| self.verdict(clip).unwrap_or(self.otherwise())).collect()
    }

    /// As [`Self::by_name`], but a cut or a blend that no pattern names is chosen if a clip that it comes from is.
    /// A layer comes from its base.
    pub fn by_origin(&self) -> Vec<bool> {
        let mut chosen: Vec<bool> = Vec::new();
        for clip in self.clips {
            let source = |source: ClipId| chosen.get(source.index()).copied();
            let passages = clip.passages(self.clips);
            let inherited =
                passages.iter().filter(|passage| !passage.is_layer).filter_map(|passage| source(passage.source)).max();
            chosen.push(self.verdict(clip).or(inherited).unwrap_or(self.otherwise()));
        }
        chosen
    }
}

/// The patterns, with each short name, such as `Walk` for Blender's `Armature|Walk`, written out.
pub(in crate::scene) fn in_full(patterns: &[String], clips: &[SceneClip]) -> Vec<String> {
    let is_short = |pattern: &&String| clips.iter().any(|clip| clip.name.ends_with(&format!("|{pattern}")));
    let named = |pattern: &String| super::clip::find(clips, Some(pattern).filter(is_short)?).ok();
    patterns.iter().map(|pattern| named(pattern).map_or(pattern, |clip| &clips[clip].name).clone()).collect()
}
