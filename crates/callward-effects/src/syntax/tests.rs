//! The parsers, held to each other and to tree-sitter-bash.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Command, Form, Part, Word, bash, plain};
use crate::Kind;
use crate::testing::effects;

const PIECES: &[&str] = &[
    " ",
    " ",
    " ",
    " ",
    "cat",
    "a",
    "b/c",
    "-f",
    "x=1",
    "=",
    "'q r'",
    "\"s t\"",
    "\"\"",
    "$v",
    "\"$v\"",
    "\"a\\\"b\"",
    "\"\\n\"",
    "\"a$\"",
    "\\ ",
    "\\'",
    "*",
    "c{a,b}",
    "~",
    "#",
    "é",
    "2",
    "\\\n",
    "\n",
    "; ",
    " | ",
    " && ",
    " || ",
    " > ",
    " >> ",
    " < ",
    " 2>&1 ",
    " &> ",
    " <<E\nbody\nE\n",
    " <<'E'\n$x\nE\n",
    "$?",
    "$(a b)",
    "\"$(a \"b)\" | c)\"",
    "\"$(cat <<'E'\n(it's\nE\n)\"",
    "$(a # b)\n)",
    "$(a; $(b))",
];

/// Each holds a command in place of `@`.
const NESTS: &[&str] = &[
    "@ | one",
    "two && @",
    "three || @",
    "( @ )",
    "{ @ & }",
    "if four; then @; fi",
    "if five; then six; else @; fi",
    "while seven; do @; done",
    "for x in a; do @; done",
    "case a in (b) @;; esac",
    "eight $( @ )",
    "nine \"a $( @ ) b\"",
    "nine \"\\\"\\\"$v$( @ ) \\\"\"",
    "ten <( @ )",
    "v=$( @ ) eleven",
    "twelve > \"$( @ )\"",
    "thirteen \"${v:-$( @ )}\"",
    "[[ -n $( @ ) ]]",
    "fourteen $(( 1 + $( @ ) ))",
    "fifteen <<< \"$( @ )\"",
    "sixteen 'never; run' \"nor | this\"; @",
];

fn word(word: &Word) -> String {
    let part = |part: &Part| match part {
        Part::Text(text) => text.to_string(),
        other => format!("{other:?}"),
    };
    word.parts.iter().map(part).collect()
}

/// What the walk is told of `script`, without the grouping that makes no difference to it.
fn outline(script: &[Command]) -> String {
    let command = |command: &Command| {
        let redirects = command.redirects.iter();
        let redirects = redirects.map(|it| (&it.descriptor, it.direction, word(&it.target)));
        match &command.form {
            Form::Simple { assignments, words } => {
                let values = assignments.iter().map(|it| (&it.name, word(&it.values[0])));
                let words: Vec<_> = words.iter().map(word).collect();
                format!("{:?};", (Vec::from_iter(values), words, Vec::from_iter(redirects)))
            }
            Form::Group(script) => outline(script),
            Form::Pipeline(stages) => format!("pipe({})", outline(stages)),
            Form::Maybe(script) => format!("maybe({})", outline(script)),
            other => format!("{other:?}"),
        }
    };
    script.iter().map(command).collect()
}

fn programs_by_tree_sitter(text: &str) -> Option<BTreeSet<String>> {
    let mut parser = tree_sitter::Parser::new();
    parser.set_language(&tree_sitter_bash::LANGUAGE.into()).unwrap();
    let tree = parser.parse(text, None).filter(|tree| !tree.root_node().has_error())?;
    let (mut pending, mut names) = (vec![tree.root_node()], BTreeSet::new());
    while let Some(node) = pending.pop() {
        names.extend((node.kind() == "command_name").then(|| text[node.byte_range()].to_owned()));
        pending.extend(node.children(&mut node.walk()));
    }
    Some(names)
}

#[test]
fn the_short_cut_leaves_a_substitution_whose_end_is_in_doubt() {
    assert!(plain::parse("a $(cat <<E\nb\nE\n)").is_some());
    for text in [
        "a $(cat <<E\nE)\nhidden\nE\n)",
        "a $(cat <<E)\nb\nE",
        "a <<E $(b\nE\n)",
        "a $(case x in x) b;; esac)",
        "a $((1))",
        "a $(b",
        "a $(b &&)",
        "a b)",
    ] {
        assert!(plain::parse(text).is_none(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_short_cut_agrees_with_the_full_parser(pieces in prop::collection::vec(select(PIECES), 1..9)) {
        let text = format!("run {} end", pieces.concat());
        if let Some(quick) = plain::parse(&text) {
            prop_assert_eq!(Ok(outline(&quick)), bash::parse(&text).map(|full| outline(&full)), "{:?}", text);
        }
    }

    #[test]
    fn the_walk_runs_the_programs_that_tree_sitter_finds(nests in prop::collection::vec(select(NESTS), 1..4)) {
        let text = nests.iter().fold("inner".to_owned(), |inner, nest| nest.replace('@', &inner));
        let run = effects(&text).into_iter().filter(|effect| effect.kind == Kind::Run);
        let ours: BTreeSet<_> = run.map(|effect| effect.target).collect();
        prop_assert!(ours.contains("inner"), "{}", text);
        if let Some(theirs) = programs_by_tree_sitter(&text) {
            prop_assert_eq!(ours, theirs, "{}", text);
        }
    }
}
