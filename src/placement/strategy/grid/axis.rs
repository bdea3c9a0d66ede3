//! Spreading a grid's sites along one axis.

/// Lets in a site that fits exactly, whatever the rounding.
const ROUNDING_ERROR: f64 = 1e-9;

/// What limits the sites along one axis. Lengths are counted in the steps that positions take.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// The frame's length.
    pub length: f64,
    /// The first and last position that keeps a sprite within the frame.
    pub low: f64,
    pub high: f64,
    /// The least distance between sites.
    pub least_pitch: f64,
    /// Whether the last site is followed by the first again, so that there are no ends to keep off.
    pub is_periodic: bool,
    /// How much of a pitch every second row sticks out.
    pub stagger: f64,
}

/// Evenly spaced sites.
#[derive(Clone, Copy)]
pub struct Spread {
    pub first: f64,
    pub pitch: f64,
}

impl Axis {
    /// At least one.
    pub fn most_sites(&self) -> u64 {
        let sites = if self.is_periodic {
            self.length / self.least_pitch + ROUNDING_ERROR
        } else {
            (self.high - self.low) / self.least_pitch + ROUNDING_ERROR + 1.0 - self.stagger
        };
        (sites as u64).max(1)
    }

    /// `count` sites, centred, with about half a pitch to spare at either end.
    pub fn spread(&self, count: u64) -> Spread {
        let count = count as f64;
        if self.is_periodic {
            let pitch = self.length / count;
            return Spread {
                first: pitch / 2.0,
                pitch,
            };
        }
        let gaps = count - 1.0 + self.stagger;
        let widest = if gaps > 0.0 {
            ((self.high - self.low) / gaps).max(0.0)
        } else {
            f64::MAX
        };
        let mut pitch = (self.length / (count + self.stagger))
            .max(self.least_pitch)
            .min(widest);
        // A whole pitch keeps every gap equal after rounding. It is taken if it leaves no wide border.
        if pitch.fract() * count < pitch / 2.0 {
            pitch = pitch.floor();
        }
        Spread {
            first: (self.low + self.high - pitch * gaps) / 2.0,
            pitch,
        }
    }
}
