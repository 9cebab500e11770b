//! Adding props to a document, fitted.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::base::diagnostic::{Error, Result};
use crate::props::holding::{Size, Sizing};
use crate::props::shape::{Doubt, Kind, SightKind};
use crate::scene::document::{Description, Document, Prop, PropFile, WhichHand};
use crate::scene::fit::{Described, significant};
use crate::scene::{Library, Scene, Section};

/// A prop to fit, and what the user says about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// A model or a prop file.
    pub file: PathBuf,
    pub hand: Option<WhichHand>,
    /// A socket of the scene or a ready-made one, in place of a hand.
    pub socket: Option<String>,
    pub kind: Option<Kind>,
    /// In metres.
    pub length: Option<f64>,
    pub shoulder: bool,
}

impl Request {
    pub fn new(file: &Path) -> Self {
        Self { file: file.to_owned(), ..Self::default() }
    }

    /// The entry of a document that has the prop fitted when it is resolved.
    pub fn entry(&self, library: &mut Library) -> Result<Prop> {
        if self.length.is_some_and(|metres| !(1e-4..=1e4).contains(&metres)) {
            return Err(
                Error::new("the length must be between 0.0001 and 10000 metres").with_hint("for example: --length 0.9")
            );
        }
        let mut prop = Prop { kind: self.kind, hand: self.hand, ..Prop::using(&self.file) };
        prop.socket = self.socket.clone().unwrap_or_default();
        let described = Described::of(&prop, library)?;
        prop.scale = self.length.map(|metres| significant(metres as f32 / described.shape.length, 5));
        prop.shoulder = (self.shoulder && described.points.contains_key("stock")).then_some(true);
        Ok(prop)
    }
}

/// How a prop came to be held.
#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub name: String,
    pub kind: Kind,
    /// `None` if it is on the back or elsewhere.
    pub hand: Option<WhichHand>,
    /// `None` if the fit is sure.
    pub doubt: Option<Doubt>,
    pub sights: Option<SightKind>,
    /// See [`PropGeometry::part_names`](crate::props::PropGeometry::part_names).
    pub parts: IndexMap<&'static str, Vec<String>>,
    /// In metres.
    pub length: f32,
    /// What its model is scaled by.
    pub scale: f32,
    pub is_equipped: bool,
    /// Whether it has a stock that is not brought to the shoulder.
    pub could_be_shouldered: bool,
}

impl Fit {
    /// `None` unless the scene fits this prop when it loads.
    pub fn of(scene: &Scene, name: &str) -> Option<Self> {
        let Described { shape, geometry, .. } = &**scene.outfit.fitted.get(name)?;
        let prop = scene.outfit.document.props.get(name)?;
        let scale = prop.scale.unwrap_or(1.0) as f32;
        Some(Self {
            name: name.to_owned(),
            kind: shape.kind,
            hand: scene.fitter().side_of(&scene.outfit.document, &prop.socket).map(WhichHand::on),
            doubt: shape.doubt,
            sights: shape.sights.map(|sights| sights.kind),
            parts: geometry.part_names(),
            length: shape.length * scale,
            scale,
            is_equipped: prop.is_equipped(),
            could_be_shouldered: !prop.shoulder.unwrap_or(scene.props[scene.prop_named(name).ok()?].is_wielded)
                && prop.off_hand.is_some()
                && prop.points.contains_key("stock"),
        })
    }
}

/// Adds props to a document. A model's fit is written out as ordinary keys. A prop file is `use`d, so that the scene
/// follows it when it changes. After an error the document is as it was.
pub(crate) fn fit(document: &mut Document, requests: &[Request], library: &mut Library) -> Result<Vec<Fit>> {
    let mut trial = document.clone();
    let mut names = Vec::new();
    for request in requests {
        names.push(trial.add_prop(request.entry(library)?));
    }
    let scene = Scene::resolve(&trial, library)?;
    let is_ours = |name: &String| scene.problems.iter().find(|problem| problem.is_about(Section::Props, name));
    if let Some(problem) = names.iter().find_map(is_ours) {
        return Err(problem.error.clone().in_file(&document.model));
    }
    for name in &names {
        write_out(&scene, &mut trial, name);
    }
    *document = trial;
    Ok(names.iter().filter_map(|name| Fit::of(&scene, name)).collect())
}

/// As [`fit`], for one prop that the user wants to see now: what its hand holds is put away.
pub(crate) fn add(document: &mut Document, request: Request, library: &mut Library) -> Result<Fit> {
    let fitted = fit(document, &[request], library)?.pop().ok_or_else(|| Error::new("the prop could not be fitted"))?;
    if !fitted.is_equipped {
        let scene = Scene::resolve(document, library)?;
        super::equip(&scene, document, &fitted.name);
    }
    Ok(fitted)
}

/// Copies what a scene has fitted for a prop into its document.
fn write_out(scene: &Scene, document: &mut Document, name: &str) {
    let outfit = &scene.outfit.document;
    let fitted = &outfit.props[name];
    let prop = &mut document.props[name];
    *prop = match PropFile::is_prop_file(prop.file()) {
        true => Prop { socket: fitted.socket.clone(), equipped: fitted.equipped, hand: None, ..prop.clone() },
        false => fitted.clone(),
    };
    for socket in prop.sockets().filter(|&socket| outfit.sockets.contains_key(socket)) {
        document.sockets.insert(socket.clone(), outfit.sockets[socket].clone());
    }
    for grip in prop.grips() {
        document.grips.insert(grip.clone(), outfit.grips[grip].clone());
    }
    document.hide.clone_from(&outfit.hide);
}

/// What is true of a prop on every character, and how a person of ordinary size would hold it.
pub(crate) fn describe(request: &Request, library: &mut Library) -> Result<(Description, Fit)> {
    let prop = request.entry(library)?;
    let mut described = Described::of(&prop, library)?;
    described.size = request.length.map_or(described.size, |metres| Size::Length(metres as f32));
    described.hand = request.hand.or(described.hand);
    let shape = &described.shape;
    let length = shape.length * Sizing::PERSON.scale(shape, described.size);
    let fit = Fit {
        name: crate::base::io::paths::stem(&request.file),
        kind: shape.kind,
        hand: Some(WhichHand::on(described.side())),
        doubt: shape.doubt,
        sights: shape.sights.map(|sights| sights.kind),
        parts: described.geometry.part_names(),
        length,
        scale: length / shape.length,
        is_equipped: true,
        could_be_shouldered: false,
    };
    Ok((described.description(), fit))
}
