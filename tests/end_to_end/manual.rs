//! The examples of the manual print what their pages say.

use crate::harness::{Caroni, tests};

/// The contents of each fenced block, with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// The numbers of maps differ from run to run, but which of them are equal does not.
fn with_maps_in_order(text: &str) -> String {
    let (mut parts, mut seen) = (text.split("0x"), Vec::new());
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |result, part| {
        let (number, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(0));
        if !seen.contains(&number) {
            seen.push(number);
        }
        format!("{result}#{}{rest}", seen.iter().position(|&it| it == number).unwrap())
    })
}

/// A command may end in `| grep WORD`.
fn output_of(caroni: &Caroni, command: &str) -> String {
    let (arguments, word) = command.split_once(" | grep ").unwrap_or((command, ""));
    let output = caroni.run(&arguments.split(' ').collect::<Vec<_>>()).succeeds();
    let output = output.replace(caroni.path("").to_str().unwrap().trim_end_matches('/'), "/app");
    output
        .trim_end()
        .lines()
        .filter(|line| line.contains(word))
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// Gives the number of commands that were checked.
fn check(caroni: &Caroni, page: &str) -> usize {
    let mut commands = 0;
    for (language, block) in blocks(page) {
        if language == "js" {
            caroni.write(block.lines().next().unwrap().trim_start_matches("// "), block);
        }
        for session in block.split("$ caroni ").skip(1) {
            let (command, expected) = session.split_once('\n').unwrap();
            let actual = output_of(caroni, command);
            let is_same = with_maps_in_order(&actual) == with_maps_in_order(expected);
            assert!(is_same, "{command} prints:\n{actual}");
            commands += 1;
        }
    }
    commands
}

tests! {
    fn object_model(caroni) {
        assert!(check(caroni, include_str!("../../docs/object-model.md")) > 8);
    }

    fn limit(caroni) {
        assert_eq!(check(caroni, include_str!("../../docs/limit.md")), 1);
        let path = "sold → Map\n    [*] → Ticket\n    .seats → Array\n";
        assert!(include_str!("../../docs/limit.md").contains(path));
        caroni.run(&["--max-old-space-size=8", "tickets.js"]).fails(5, &[path]);
    }
}
