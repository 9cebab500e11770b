//! Eight floats worked on at once.
//!
//! The operations are plain loops that the compiler turns into SSE or NEON, or into AVX2 inside
//! [`vectorised`]. None is fused or estimated, so every processor gives the same bits.

use std::ops::{Add, Mul, Sub};

pub(crate) const WIDTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub [f32; WIDTH]);

impl Lanes {
    #[inline(always)]
    pub const fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }
}

macro_rules! lanewise {
    ($($name:ident $method:ident $operator:tt),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let mut lanes = [0.0; WIDTH];
                for lane in 0..WIDTH {
                    lanes[lane] = self.0[lane] $operator other.0[lane];
                }
                Self(lanes)
            }
        }
    )*};
}
lanewise!(Add add +, Sub sub -, Mul mul *);

/// Runs `work` compiled for AVX2 where the processor has it. `work` and what it calls must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised(work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has just been seen to support AVX2.
        return unsafe { with_avx2(work) };
    }
    work();
}
