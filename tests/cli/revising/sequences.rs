//! Random sequences of revisions. `BEANS_SCENES=200` tries more than the usual few.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{Job, number, only_in};
use crate::support::{STRATEGIES, placements, position};

const SIDE: f64 = 400.0;
const STEPS: usize = 6;
/// How far a change may be felt from the edge of what was changed, in a layout of sprites up to 30 across.
const NEARBY: f64 = 35.0;
const SETTLING: f64 = 100.0;

type Spot = (f64, f64);

/// A scene, and the dice that revise it.
struct Session {
    dice: ChaCha8Rng,
    job: Job,
    wraps: bool,
    layers: String,
    pond: Spot,
    tables: String,
}

/// One revision, and the discs outside which no sprite may change or go.
struct Step {
    flags: String,
    discs: Vec<(Spot, f64)>,
    /// Whether new sprites too keep to those discs.
    adds_nearby: bool,
}

fn pick<T: Copy>(dice: &mut ChaCha8Rng, choices: &[T]) -> T {
    choices[dice.next_u64() as usize % choices.len()]
}

fn spot(dice: &mut ChaCha8Rng) -> Spot {
    let [x, y] = [(); 2].map(|()| f64::from(40 + dice.next_u32() % 320));
    (x, y)
}

fn circle((x, y): Spot, radius: f64) -> String {
    format!("circle = {{ x = {x}, y = {y}, radius = {radius} }}\n")
}

impl Session {
    fn new(seed: u64) -> Self {
        let mut dice = ChaCha8Rng::seed_from_u64(seed);
        let wraps = pick(&mut dice, &[false, true]);
        let [first, second] = [(); 2].map(|()| pick(&mut dice, &STRATEGIES));
        let amount = pick(
            &mut dice,
            &["count = 110", "coverage = 0.15", "fill = true\ngap = 8"],
        );
        let extra = pick(
            &mut dice,
            &[
                "",
                "density = 'noise:200'\n",
                "[[layer]]\nname = 'moss'\nsize = 5\ncount = 20\nmin-ratio = 0\nnear = { to = 'big', within = 6 }\n",
                "[[route]]\nthrough = [[5, 5], [395, 395]]\nwidth = 8\n",
            ],
        );
        let layers = format!(
            "[[layer]]\nname = 'big'\nsprites = ['art/rock.png', 'art/tree.png:3']\nsize = 26\ncount = 12\n\
             gap = 2\nstrategy = '{first}'\nmin-ratio = 0\n\
             [[layer]]\nname = 'small'\nsize = 14\n{amount}\nstrategy = '{second}'\nmin-ratio = 0\n{extra}"
        );
        let mut session = Self {
            pond: spot(&mut dice),
            dice,
            job: Job::new(""),
            wraps,
            layers: format!("seed = {seed}\nwrap = {wraps}\n{layers}"),
            tables: String::new(),
        };
        session.write_scene((0.0, 0.0));
        session.job.folder.run("place scene.toml").exits(0);
        session
    }

    fn write_scene(&mut self, zone: Spot) {
        let pond = circle(self.pond, 30.0);
        let zone = circle(zone, 70.0);
        let areas = format!("[[obstacle]]\nname = 'pond'\n{pond}[[zone]]\nname = 'here'\n{zone}");
        self.job
            .rewrite(&format!("{}{areas}{}", self.layers, self.tables));
    }

    /// Edits the scene or the layout.
    fn next_step(&mut self, layout: &Value) -> Step {
        let at = spot(&mut self.dice);
        let is_rock = |one: &&Value| one["layer"] == "big" && one["sprite"] != "tree";
        let rocks = placements(layout).iter().filter(is_rock);
        let around_rocks = rocks.map(|one| (position(one), SETTLING)).collect();
        let step = |flags: &str, discs, adds_nearby| Step {
            flags: flags.into(),
            discs,
            adds_nearby,
        };
        let step = match self.dice.next_u32() % 8 {
            0 => {
                let old = std::mem::replace(&mut self.pond, at);
                step(
                    "--only freed",
                    vec![(old, 30.0 + NEARBY), (at, 30.0 + 2.0 * NEARBY)],
                    true,
                )
            }
            1 => {
                self.pond = at;
                step("--settle", vec![(at, 30.0 + SETTLING)], false)
            }
            2 => step("--redo small --only here", vec![(at, 70.1)], true),
            3 => {
                let share = pick(&mut self.dice, &[0.5, 1.0]);
                self.tables += &format!("[[erase]]\nshare = {share}\n{}", circle(at, 50.0));
                step("", vec![(at, 50.0 + NEARBY)], false)
            }
            4 if self.is_clear_of_pins(layout, at) => {
                self.tables += &format!("[[pin]]\nsprite = 'tree'\nx = {}\ny = {}\n", at.0, at.1);
                step("", vec![(at, 2.0 * NEARBY)], false)
            }
            5 => step(
                &format!("--resize rock={}", pick(&mut self.dice, &[0.8, 1.1, 1.25])),
                around_rocks,
                false,
            ),
            6 => step(
                &format!(
                    "--swap rock=art/{}.png",
                    pick(&mut self.dice, &["bush", "ring"])
                ),
                around_rocks,
                false,
            ),
            _ => {
                self.job.edit(|list| {
                    list.retain(|one| one["free"] == true || self.apart(position(one), at) > 40.0)
                });
                step("--no-refill", vec![(at, 40.0 + NEARBY)], true)
            }
        };
        self.write_scene(at);
        step
    }

    fn is_clear_of_pins(&self, layout: &Value, at: Spot) -> bool {
        let mut pins = placements(layout).iter().filter(|one| one["free"] == true);
        pins.all(|pin| self.apart(position(pin), at) > NEARBY)
    }

    fn apart(&self, a: Spot, b: Spot) -> f64 {
        let [x, y] = [a.0 - b.0, a.1 - b.1].map(|by| {
            if self.wraps {
                by - SIDE * (by / SIDE).round()
            } else {
                by
            }
        });
        libm::hypot(x, y)
    }
}

/// The layout without its tags, which follow the zone as it moves.
fn untagged(mut layout: Value) -> Value {
    for placement in layout["placements"].as_array_mut().unwrap() {
        placement["zones"] = json!(null);
    }
    layout
}

#[test]
fn the_layout_stays_legal_and_sprites_far_from_each_change_keep_their_bytes() {
    let count = std::env::var("BEANS_SCENES").map_or(6, |count| count.parse().unwrap());
    let mut changes = 0;
    for seed in 0..count {
        let mut session = Session::new(seed);
        for _ in 0..STEPS {
            let before = untagged(session.job.layout());
            let Step {
                flags,
                discs,
                adds_nearby,
            } = session.next_step(&before);
            println!(
                "seed {seed}: {flags}\n{}",
                session.job.folder.text("scene.toml")
            );
            let report = session.job.revise(&flags).json();
            let after = untagged(session.job.layout());
            let mut changed = only_in(&before, &after);
            changed.extend(only_in(&after, &before).into_iter().filter(|_| adds_nearby));
            changes += changed.len();
            for one in changed {
                let is_near = discs
                    .iter()
                    .any(|&(at, radius)| session.apart(position(one), at) <= radius);
                assert!(is_near, "{one} is far from {discs:?}");
            }
            for layer in report["layers"].as_array().unwrap() {
                let parts = ["kept", "nudged", "added"].map(|key| number(&layer[key]));
                assert_eq!(parts.iter().sum::<f64>(), number(&layer["placed"]));
            }
        }
    }
    assert!(changes as u64 > 10 * count);
}
