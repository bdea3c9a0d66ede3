//! The command line itself: bad values, limits, help and pipes.

use beans::{Setting, Takes};

use crate::support::{Folder, placements, repo};

#[test]
fn no_value_of_any_option_causes_a_crash() {
    let folder = Folder::with_art();
    for setting in Setting::ALL
        .iter()
        .filter(|setting| setting.takes != Takes::Nothing && setting.name != "sprites")
    {
        for value in [
            "0",
            "-1",
            "NaN",
            "inf",
            "1e308",
            "1e-308",
            "0.001",
            "999999",
            "18446744073709551616",
            "",
            "é",
        ] {
            let flag = format!("--{}={value}", setting.name);
            let mut args = vec!["place", "--width=200", "--height=200", "-o=a.json", &flag];
            if !["count", "coverage"].contains(&setting.name) {
                args.push("--count=3");
            }
            let run = folder.run_args(&args);
            assert!(
                matches!(run.code, Some(0..=2)) && !run.stderr.contains("panicked"),
                "{flag}: {run:?}"
            );
            let is_text = ["seed", "above"].contains(&setting.name);
            let is_named = run.stderr.contains(setting.name) || run.stderr.contains(value);
            assert!(
                is_text
                    || !["NaN", "inf", "1e308"].contains(&value)
                    || (run.code == Some(2) && is_named),
                "{flag}: {run:?}"
            );
        }
    }
}

#[test]
fn limits_are_refused_by_name() {
    let folder = Folder::new();
    folder.write("huge.toml", vec![b'\n'; (16 << 20) + 1]);
    folder.write("deep.toml", format!("seed = {}", "[".repeat(100_000)));
    folder.write("sum.toml", "[[layer]]\ncount = 30_000_000\n".repeat(2));
    let limits = [
        ("sum.toml", "50 million"),
        (
            "--fill --scale 0.001..1 --width 2000 --height 2000",
            "50 million",
        ),
        ("--count 50000001", "50,000,000"),
        (
            "--fill --size 1 --width 100000 --height 100000 -o a.json",
            "50 million",
        ),
        ("--width 1000001", "1,000,000"),
        ("--width 65536", "65,535"),
        ("--width 40000 --height 40000", "2^30"),
        ("huge.toml", "16 MiB"),
        ("deep.toml", "deep.toml:1"),
    ];
    for (arguments, limit) in limits {
        folder
            .run_in_a_gigabyte(&format!("place {arguments}"))
            .exits(2)
            .says(limit);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_memory_cannot_hold_is_refused() {
    let folder = Folder::new();
    folder.write("long.toml", format!("seed = [{}]", "1,".repeat(4_000_000)));
    for arguments in [
        "long.toml",
        "--count 40000000 --width 1000000 --height 1000000 -o a.json",
    ] {
        folder
            .run_in_a_gigabyte(&format!("place {arguments}"))
            .exits(2)
            .says("memory");
    }
}

#[test]
fn bad_usage_names_its_cause() {
    let folder = Folder::with_art();
    folder.copy(&repo("fixtures"), ".");
    folder.write(
        "merged.toml",
        "<<<<<<< ours\nseed = 1\n=======\nseed = 2\n>>>>>>> theirs\n",
    );
    folder.write("empty.toml", "");
    folder.write("pasted.toml", "seed =\u{a0}“glade”");
    let mistakes = [
        ("--scale 2..1", "write 1..2"),
        ("--size 1,5", "without a comma"),
        ("--margin 512", "leaves nothing"),
        ("--background greeen", "not a colour"),
        ("--background sky.png", "sky.png does not exist"),
        ("--keep gone.json", "gone.json does not exist"),
        ("--count 5 --fill", "only one of"),
        ("a.toml art", "only input"),
        ("-o - --report json", "both need stdout"),
        ("-o a.bmp", "bmp"),
        ("-o - --verify-outputs", "no file to compare"),
        ("--rotate 10..40 --rotate-step 90", "no multiple"),
        ("--rotate 0,180", "nor a range"),
        ("--size 40..80", "scale and rotate take ranges"),
        ("--width 12ft", "in, cm, mm or pt"),
        ("--coverage 60", "did you mean 60%?"),
        ("--wrap x", "--wrap=x"),
        ("--tint red blue", "add --tint blue"),
        ("--inside Grass", "--map"),
        ("--mask Grass", "use inside"),
        ("maps/level.tmx", "give a map with --map"),
        (
            "--map maps/level.tmx --inside Grass",
            "did you mean `terrain:Grass`?",
        ),
        ("layouts/every-field.json", "beans render"),
        ("--keep golden/grid.toml", "this is a scene"),
        ("merged.toml", "merge conflict"),
        ("empty.toml", "the file is empty"),
        ("pasted.toml", "curly quotes or no-break spaces"),
        ("art -o art/rock.png", "also an input"),
    ];
    for (arguments, cause) in mistakes {
        folder
            .run(&format!("place {arguments}"))
            .exits(2)
            .says(cause);
    }
    folder
        .run("place --jitter 0.5 --count 1")
        .exits(0)
        .says("does nothing without the grid strategy");
}

#[test]
fn a_random_seed_is_printed_and_gives_the_layout_again() {
    let folder = Folder::new();
    let run = folder.run("place --seed random --count 9 -o -").exits(0);
    let seed = run.json()["seed"].as_str().unwrap().to_string();
    assert_eq!(
        folder.place(&format!("--seed {seed} --count 9")),
        run.says(&format!("seed: {seed}")).json()
    );
    assert_ne!(
        folder.place("--seed random --count 9")["seed"],
        seed.as_str()
    );
}

#[test]
fn variation_stays_within_what_was_asked() {
    let layout = Folder::with_art()
        .place("art/rock.png --count 160 --scale 0.5..0.9 --rotate-step 90 --flip y --tint red --tint blue");
    let seen = |key: &str| {
        placements(&layout)
            .iter()
            .map(|p| p[key].to_string())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert!(seen("rotation").into_iter().eq(["0", "180", "270", "90"]));
    assert!(
        seen("flip_y").into_iter().eq(["null", "true"])
            && seen("flip_x").len() == 1
            && seen("tint").len() == 2
    );
    let larger = placements(&layout)
        .iter()
        .filter(|p| (0.7..=0.9).contains(&p["scale"].as_f64().unwrap()))
        .count();
    assert!(larger.abs_diff(80) <= 1, "{larger}");
}

#[test]
fn help_completions_and_the_manual_page_name_every_option() {
    let folder = Folder::new();
    for command in ["place --help", "completions bash", "completions zsh", "man"] {
        let text = folder.run(command).exits(0).stdout.replace('\\', "");
        let mut flags = Setting::ALL
            .iter()
            .filter(|setting| setting.name != "sprites");
        assert!(
            flags.all(|setting| text.contains(&format!("--{}", setting.name))),
            "{command}"
        );
    }
}

#[test]
fn colour_can_be_forced_and_no_color_turns_it_off() {
    let has_colour = |variables: &[&str]| {
        let mut command = Folder::new().command();
        let command = command
            .current_dir(".")
            .env_remove("NO_COLOR")
            .envs(variables.iter().map(|name| (name, "1")));
        command
            .args(["place", "--count=x"])
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(
        has_colour(&["CLICOLOR_FORCE"])
            && !has_colour(&["CLICOLOR_FORCE", "NO_COLOR"])
            && !has_colour(&[])
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    use std::process::{Command, Stdio};
    let mut command = Command::new(crate::support::binary());
    let command = command
        .args("place --count 20000 --size 2 -q -o -".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
