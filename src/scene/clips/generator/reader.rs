//! Reads a `[procedural.NAME]` table, checking each key that a clip asks for and refusing those that it does not.

use crate::anim::procedural::{Gait, LEG_LENGTHS_PER_STRIDE, Swing};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Error, Result, listing};
use crate::scene::document::procedural_keys::{Kind, Knob, Procedural};
use crate::scene::problem::{Notes, Section};

pub(super) struct Reader<'a> {
    pub name: &'a str,
    pub source: &'a Procedural,
    pub notes: &'a mut Notes,
    /// The numbers asked for so far, with the values in effect.
    pub values: Vec<(Knob, f64)>,
}

impl Reader<'_> {
    /// The value, or else `None` and a problem at these keys of the table.
    pub fn keep<T>(&mut self, keys: &[&str], result: Result<T>) -> Option<T> {
        self.notes.keep(Section::Procedural, &[&[self.name], keys].concat(), result)
    }

    /// Notes a problem at a key, and gives `None`.
    pub fn refuse<T>(&mut self, key: &str, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.keep(&[key], Err(Error::new(message).with_hint(hint)))
    }

    pub fn number_or(&mut self, knob: Knob, default: f64) -> Option<f64> {
        let info = knob.info();
        let given = self.source.get(knob);
        if let Some(value) = given.filter(|value| !info.allowed.contains(value)) {
            let hint = format!("use a number from {} to {}", info.allowed.start(), info.allowed.end());
            return self.refuse(info.key, format!("`{}` cannot be {value}", info.key), hint);
        }
        self.values.push((knob, given.unwrap_or(default)));
        Some(given.unwrap_or(default))
    }

    /// Replaces each setting that the table has a number for.
    pub fn numbers<const N: usize>(&mut self, settings: [(Knob, &mut f32); N]) -> Option<()> {
        for (knob, setting) in settings {
            *setting = self.number_or(knob, f64::from(*setting))? as f32;
        }
        Some(())
    }

    pub fn swing(&mut self, swing: &mut Swing) -> Option<()> {
        self.numbers([(Knob::SwingTop, &mut swing.swing_top), (Knob::SwingBottom, &mut swing.swing_bottom)])?;
        let Swing { swing_top, swing_bottom } = *swing;
        if swing_top >= swing_bottom {
            let key = if self.source.swing_top.is_some() { "swing_top" } else { "swing_bottom" };
            let message = format!("`swing_top` ({swing_top}) must come before `swing_bottom` ({swing_bottom})");
            return self.refuse(key, message, "the arm rises first, and then strikes");
        }
        Some(())
    }

    /// Reads what sets the rhythm of a walk, and gives the speed and the seconds of a stride, if there is one.
    pub fn pace(&mut self, speed: f64, leg_length: &mut f32, gait: &mut Gait) -> Option<(f64, Option<f64>)> {
        let speed = self.number_or(Knob::Speed, speed)?;
        let length = self.number_or(Knob::LegLength, f64::from(*leg_length))?;
        self.numbers([(Knob::FullSwingSpeed, &mut gait.full_swing_speed)])?;
        *leg_length = length as f32;
        let seconds = (speed > 0.0).then(|| LEG_LENGTHS_PER_STRIDE * length / speed);
        match seconds {
            Some(seconds) if !(1e-4..=LONGEST_CLIP).contains(&seconds) => {
                let message = format!("with legs of {length} m at {speed} m/s, a stride would last {seconds:.3} s");
                self.refuse("speed", message, "correct `speed` or `leg_length`, or scale the model with `[placement]`")
            }
            _ => Some((speed, seconds)),
        }
    }

    /// The node that a key names, `None` for an empty name, or else what `find` finds.
    pub fn node_or(
        &mut self,
        asset: &Asset,
        (key, name): (&str, &Option<String>),
        find: impl FnOnce() -> Option<NodeId>,
    ) -> Option<Option<NodeId>> {
        match name.as_deref() {
            None => Some(find()),
            Some("") => Some(None),
            Some(name) => self.keep(&[key], asset.find_node(name)).map(Some),
        }
    }

    /// Refuses the keys that do nothing in this kind of clip, and gives the numbers that do.
    pub fn finish(mut self) -> Option<Vec<(Knob, f64)>> {
        let source = self.source;
        let kind = self.source.kind;
        let names_limbs = !matches!(kind, Kind::Hand | Kind::Range);
        let is_read = |knob: &Knob| self.values.iter().any(|(read, _)| read == knob);
        let numbers = Knob::ALL.iter().filter(|knob| source.get(**knob).is_some() && !is_read(knob));
        let others = [
            ("legs", source.legs.is_some() && !names_limbs),
            ("arms", source.arms.is_some() && !names_limbs),
            ("head", source.head.is_some() && !names_limbs),
            ("tail", source.tail.is_some() && !names_limbs),
            ("facing", source.facing.is_some() && kind == Kind::Hand),
            ("plant", source.plant && kind != Kind::Walk),
            ("beats", source.beats.is_some() && kind != Kind::Walk),
            ("oarlock", source.oarlock.is_some() && kind != Kind::Row),
            ("timers", !source.timers.is_empty() && kind != Kind::Hand),
        ];
        let others = others.into_iter().filter(|&(_, is_idle)| is_idle).map(|(key, _)| key);
        let Some(key) = numbers.map(|knob| knob.info().key).chain(others).next() else { return Some(self.values) };
        let known = listing(self.values.iter().map(|(knob, _)| knob.info().key), 40);
        self.refuse(key, format!("`{key}` does nothing in a clip of kind `{kind}`"), format!("its numbers are {known}"))
    }
}

/// In seconds. Audits and exports visit every frame, so a slip in a speed must not make a clip endless.
pub(super) const LONGEST_CLIP: f64 = 3600.0;
