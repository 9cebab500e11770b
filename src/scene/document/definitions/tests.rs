use super::*;
use crate::base::io::text::decode;

fn cuts(text: &str) -> Vec<(String, [f64; 2])> {
    let definitions = parse_list_or_unity(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    definitions.into_iter().map(|definition| (definition.name, definition.frames)).collect()
}

fn expected() -> Vec<(String, [f64; 2])> {
    vec![("walk".to_owned(), [1.0, 20.0]), ("left punch".to_owned(), [41.0, 45.0])]
}

#[test]
fn every_usual_form_gives_the_same_cuts() {
    for text in [
        "\"walk\" 1 20\n\"left punch\" 41 45",
        "walk 1 20\r\nleft punch   41      45   \r\n\r\n",
        "  “walk” 1 20\n  „left punch“ 41 45",
        "'walk' 1-20\n‘left punch’ 41 – 45",
        "walk: 1..20\nleft punch = 41 to 45",
        "\"walk\" 1, 20\n\"left punch\"\t41 45",
        "\"walk\" \"1\" \"20\"\nleft\u{a0}punch\u{a0}41\u{a0}45",
        "walk (1-20)\n\"left punch\" [41, 45]",
        "# cuts\n\n// more\n; and more\n\"walk\" 1 20  # loops, 2 steps\n\"left punch\" 41 45 // once",
        "walk\t1\t20\nleft punch\t\t41\t45\t",
        "\twalk 1 20\n\tleft punch 41 45",
        "walk,1,20,loops\nleft punch, 41, 45,\n,,,",
        "walk,1-20\n\"left punch\",\"41-45\"",
        "sep=;\nName;Start;End\nwalk;1,0;20,0\nleft punch;41;45",
        "\"name\",\"start\",\"end\"\n\"walk\",\"1\",\"20\"\n\"left punch\",\"41.00\",\"45\"",
        "name start end\nwalk 1 20\nleft punch 41 45",
        "Clip\tFrames\nwalk\t1-20\nleft punch\t41-45",
        "Bewegung;Anfang;Schluss\nwalk;1;20\nleft punch;４１;４５",
        "Hero cuts,,\n,,\nanimation,first frame,last frame\nwalk,1,20\nleft punch,41,45",
        "id,clip,notes,end,start,length\n1,walk,,20,1,20\n2,left punch,\"fast, low\",45,41,5",
        ",name,start,end\n0,walk,1,20\n1,left punch,41,45",
        "move,start,end,length\nwalk,1,20,20\nleft punch,41,45,5",
        "name\t\tstart\tend\nwalk\t\t1\t20\nleft punch\t41\t45",
        "name,start,end\nwalk,1,20\n\"left punch\" 41 45",
        "| walk | 1 | 20 |\n| left punch | 41 | 45 |",
        "\"# cuts, all\",,\n\"\"\"walk\"\" 1 20\",,\n\"\"\"left punch\"\" 41 45\",,",
        "walk - 1-20\nleft punch – 41 - 45",
        "- walk: 1~20\n• left punch (frames 41-45)",
        "1. walk, frames 1 to 20\n2) **left punch**: Frame 41 - 45",
        "walk from frame 1 to frame 20\nleft punch 41-45 30fps",
        "* walk\t1\t20\n* left punch:\t41\t45",
        "1-20\twalk\n41 45 left punch",
        "1,20,walk\nFrames 41-45: \"left punch\"",
        "[1-20] walk (20 frames)\n41..45 - left punch // once",
        "walk：1～20//歩く\nleft punch：（41－45）",
        "walk 1-20 loop\nleft punch 41 45 (5 frames) # fast",
        "walk\t1-20\tloops well\nleft punch: 41-45 frames, no loop",
        "Animations\nwalk 1-20\n\nCombat:\n-------\nleft punch 41-45",
        "Sir Robin, the Brave\n=====\nwalk 1-20\n[Combat]\nleft punch 41-45",
        "Frame list for version 2 (30 fps)\nwalk 1-20\nleft punch 41-45",
        "| Clip | Start | End |\n|---|---|---|\n| walk | 1 | 20 |\n| left punch | 41 | 45 |",
        "\"\"\"walk\"\"\",1,20\n“left punch”,41,45",
    ] {
        assert_eq!(cuts(text), expected(), "{text:?}");
    }
}

#[test]
fn every_usual_encoding_gives_the_same_cuts() {
    let text = "\"sauté\" 1 20\r\n“left punch” 41 45\r\n";
    let wide = |bytes: fn(u16) -> [u8; 2], start: &str| -> Vec<u8> {
        format!("{start}{text}").encode_utf16().flat_map(bytes).collect()
    };
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        text.replace("\r\n", "\r").into_bytes(),
        wide(u16::to_le_bytes, "\u{feff}"),
        wide(u16::to_be_bytes, "\u{feff}"),
        b"\"saut\xe9\" 1 20\r\n\x93left punch\x94 41 45\r\n".to_vec(),
    ] {
        assert_eq!(cuts(&decode(&bytes)), [("sauté".to_owned(), [1.0, 20.0]), expected().remove(1)], "{bytes:?}");
    }
}

#[test]
fn names_may_hold_what_looks_like_syntax() {
    for (text, name) in [
        ("walk 2 1 20", "walk 2"),
        ("walk 1 - 1-20", "walk 1"),
        ("walk 1: 1 20", "walk 1"),
        ("walk-0 1 20", "walk-0"),
        ("1-20 Fall 1 - onto the back", "Fall 1 - onto the back"),
        ("1-20\tMarch (slow)", "March (slow)"),
        ("March (slow) 1-20", "March (slow)"),
        ("idle loop 1 20", "idle loop"),
        ("180 turn 1-20", "180 turn"),
        ("kick #2 1 20", "kick #2"),
        ("\"#1; left, high\" 1 20", "#1; left, high"),
        ("'ogre's roar' 1 20", "ogre's roar"),
        ("ogre's roar,1,20", "ogre's roar"),
        ("this;that,1,20", "this;that"),
        ("\"Armature|Run\" 1 20", "Armature|Run"),
        ("Armature|Run 1 20", "Armature|Run"),
        ("start end 1 20", "start end"),
        ("\"say \"\"hi\"\" twice\" 1 20", "say \"hi\" twice"),
    ] {
        assert_eq!(cuts(text), [(name.to_owned(), [1.0, 20.0])], "{text:?}");
    }
    assert_eq!(cuts("wind up -10 -2")[0].1, [-10.0, -2.0]);
}

#[test]
fn names_in_a_national_encoding_are_kept() {
    for (encoding, names) in [
        (encoding_rs::SHIFT_JIS, ["歩く", "左パンチ"]),
        (encoding_rs::WINDOWS_1251, ["ходьба", "удар слева"]),
        (encoding_rs::GBK, ["待机", "左手攻击"]),
    ] {
        let text = format!("{} 1 20\r\n{} 41 45\r\n", names[0], names[1]);
        let read: Vec<String> = cuts(&decode(&encoding.encode(&text).0)).into_iter().map(|(name, _)| name).collect();
        assert_eq!(read, names);
    }
}

#[test]
fn the_rest_of_the_file_tells_whether_a_number_ends_a_name() {
    let numbered = parse("Attack 1 10 20\nAttack 2 21 40").unwrap();
    assert_eq!((&*numbered[0].name, numbered[0].frames, &numbered[0].other_reading), ("Attack 1", [10.0, 20.0], &None));
    let mixed = parse("Attack 1 10 20\nWalk 21 40").unwrap();
    assert_eq!((&*mixed[0].name, mixed[0].other_reading.as_deref()), ("Attack 1", Some("`Attack` from 1 to 10")));
}

#[test]
fn a_unity_file_gives_its_clips_and_is_never_edited() {
    let text = r#"fileFormatVersion: 2
ModelImporter:
  animations:
    clipAnimations:
    - serializedVersion: 16
      name: "Saut\xE9 \u5F85"
      takeName: Take 001
      firstFrame: 0
      lastFrame: 40.125
      curves:
      - name: Weight
        firstFrame: 7
    - name: 'It''s: over'
      firstFrame: 41
      lastFrame: 80
    isReadable: 0
  humanDescription:
    skeleton:
    - name: Hips
"#;
    assert_eq!(cuts(text), [("Sauté 待".to_owned(), [0.0, 40.125]), ("It's: over".to_owned(), [41.0, 80.0])]);
    assert_eq!(parse_list_or_unity(text).unwrap()[0].take.as_deref(), Some("Take 001"));
    assert!(parse(text).is_err());
}

#[test]
fn what_is_unclear_is_an_error_with_its_line() {
    for (text, message) in [
        ("walk 1 20\njump 21", "line 2: `jump 21` is not a name and two"),
        ("walk 1 20\n\nwalk 21 40", "line 3: the name `walk` is already used on line 1"),
        ("walk\njump 21 40", "line 1: `walk` is not"),
        ("\"walk 1 20", "line 1: `\"walk 1 20` is not"),
        ("\"walk\" 1 20 30", "line 1: "),
        ("walk,20-Jan", "line 1: `walk,20-Jan` is not"),
        ("walk,1,NaN", "line 1: `NaN` is not a frame number"),
        ("walk;1;1.200", "line 1: `1.200` could be"),
        ("walk,1,1,200", "line 1: it has more than two numbers"),
        ("name,start,end,length\nwalk,1,,20", "line 2: a frame number is missing"),
        ("name,start,length\nwalk,1,20", "line 1: the column `length`"),
        ("name,start (s),end (s)\nwalk,0,0.5", "line 1: the column `start (s)`"),
        ("\"\" 1 20", "line 1: "),
        ("Idle 0 20 30", "line 1: it reads in two ways, as `Idle 0` from 20 to 30 or as `Idle` from 0 to 20"),
        ("die 55 25 30\nIdle 0 20 30", "line 2: it reads in two ways"),
        ("Walk 31 60\nIdle 0 20 30", "line 2: it reads in two ways"),
        ("1-16 Fall 2 3", "line 1: it reads in two ways"),
        ("walk 1 20\nIdle 0-20 30", "line 2: it has more than two numbers"),
        ("// name first length looping fps\ndie 55 25 0 20", "line 2: it has more than two numbers"),
        ("name first length\nwalk 1 20", "line 1: the column `length`"),
        ("walk 0 1.5 seconds", "line 1: `walk 0 1.5 seconds` is not"),
        ("fileFormatVersion: 2\nclipAnimations: []\n", "this Unity file lists no"),
        ("name,start,end\n# none yet", "it defines no cut"),
    ] {
        let error = parse_list_or_unity(text).expect_err(text).to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
}

#[test]
fn writing_a_definition_keeps_the_rest_of_the_file() {
    for (text, replaced, wanted) in [
        ("", None, "\"run\" 5 9\n"),
        ("# mine\r\nwalk 1 20", None, "# mine\r\nwalk 1 20\r\n\"run\" 5 9\r\n"),
        ("\"walk\" 1-20  # loops\n\nidle 0 1\n", Some("walk"), "\"run\" 5 9  # loops\n\nidle 0 1\n"),
        ("run, 1, 20, \"fast, low\"\n", None, "\"run\", 5, 9, \"fast, low\"\n"),
        ("end;notes;name;start\n20;;walk;1\n", Some("walk"), "end;notes;name;start\n9;;\"run\";5\n"),
        ("end;notes;name;start\n20;x;walk;1\n", None, "end;notes;name;start\n20;x;walk;1\n9;;\"run\";5\n"),
        ("name\tstart\tend\n", None, "name\tstart\tend\n\"run\"\t5\t9\n"),
        ("oops\nrun 1 2\n", None, "oops\n\"run\" 5 9\n"),
    ] {
        assert_eq!(with_definition(text, replaced, "run", [5.0, 9.0]), wanted);
    }
}

#[test]
fn any_name_is_read_back_as_it_was_written() {
    for text in ["", "a,1,2\n", "name;start;end\n", "a\t1\t2\n"] {
        for name in ["run", "7", "# 1, 2; 3", "say \"hi\"", "\"hi\" 2", "it's", "a“b” c", "start end"] {
            let written = with_definition(text, None, name, [-2.5, 1200.0]);
            assert_eq!(cuts(&written).pop(), Some((name.to_owned(), [-2.5, 1200.0])), "{written:?}");
        }
    }
}
