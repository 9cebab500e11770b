//! Shader variants. Each pipeline holds only the code that its mesh and material need.

bitflags::bitflags! {
    /// A set of the names that `#if` tests in the shaders.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(super) struct Features: u64 {
        const NORMALS = 1;
        const UV0 = 1 << 1;
        const UV1 = 1 << 2;
        const COLOURS = 1 << 3;
        const SKIN = 1 << 4;
        const SKIN8 = 1 << 5;
        const DUAL = 1 << 6;
        const MORPHS = 1 << 7;
        const MATERIAL = 1 << 8;
        const BASE_MAP = 1 << 9;
        const METAL_MAP = 1 << 10;
        const NORMAL_MAP = 1 << 11;
        const OCCLUSION_MAP = 1 << 12;
        const EMISSIVE_MAP = 1 << 13;
        const MASK = 1 << 14;
        const BLEND = 1 << 15;
        const UNLIT = 1 << 16;
        const TINTED = 1 << 17;
        const DERIVED = 1 << 18;
        const HEAT = 1 << 19;
        const SHOW_NORMALS = 1 << 20;
        const GHOST = 1 << 21;
        const WIRE = 1 << 22;
        const SHADOW = 1 << 23;
        const BASE_COLOUR = 1 << 24;
        const METAL = 1 << 25;
        const GLOW = 1 << 26;
        const UV_TRANSFORM = 1 << 27;
        const OPAQUE_PART = 1 << 28;
        const TOON = 1 << 29;
        const SHIFT_MAP = 1 << 30;
        const MATCAP_MAP = 1 << 31;
        const RIM_MAP = 1 << 32;
        const UV_MOTION = 1 << 33;
        const OUTLINE = 1 << 34;
        /// Blended with no opaque part drawn before it.
        const WHOLE = 1 << 35;
        /// Though it is blended.
        const WRITES_DEPTH = 1 << 36;
        /// A cut-out whose edge is blended.
        const FEATHER = 1 << 37;
        /// Shadows fall on it. `SHADOW` is the floor's.
        const SHADED = 1 << 38;
        const PANORAMA = 1 << 39;
    }
}

impl Features {
    pub const DEFORMING: Self = Self::SKIN.union(Self::SKIN8).union(Self::DUAL).union(Self::MORPHS);

    /// This set if `condition` holds, else the empty one.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// Joins shader files, keeping the lines whose `#if NAME`, `#else` and `#endif` allow them.
    pub fn select(self, files: &[&str]) -> String {
        let mut open: Vec<bool> = Vec::new();
        let mut source = String::new();
        for line in files.iter().flat_map(|file| file.lines()) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("#if", name) => open.push(Self::from_name(name).is_some_and(|feature| self.contains(feature))),
                ("#else", _) => {
                    if let Some(kept) = open.last_mut() {
                        *kept = !*kept;
                    }
                }
                ("#endif", _) => drop(open.pop()),
                _ if open.iter().all(|&kept| kept) => source.extend([line, "\n"]),
                _ => {}
            }
        }
        source
    }
}
