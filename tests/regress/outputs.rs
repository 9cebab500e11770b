//! The summary, JUnit XML, the HTML report and the library call.

use base64::Engine;
use rigscope::regress::{Status, Suite};

use super::*;

const MARKUP: &str = "<script>alert(\"&\u{1}\")</script>";
const AS_TEXT: &str = "&lt;script&gt;alert(&quot;&amp;\u{fffd}&quot;)&lt;/script&gt;";

/// A suite with one shot that passes, one with no reference, and one of a clip named with markup that fails.
fn mixed() -> Folder {
    let still = "name = 'still'";
    let marked = "name = 'clip'\nclips = '<*'\ntime = 0.5\nfps = 30";
    let folder = project(&[still, marked]);
    folder.write("arm.glb", arm(&[MARKUP], 0.0).glb()).run("test suite.toml --update").exits(0);
    folder.write("arm.glb", arm(&[MARKUP], 0.1).glb());
    write_suite(&folder, &[still, "name = 'new'", marked]);
    folder
}

#[test]
fn the_summary_and_junit_count_and_explain() {
    let folder = mixed();
    let summary = folder.run("test suite.toml --junit out/junit.xml").exits(1).stdout;
    for line in [
        "running 3 shots",
        "test still ... ok\n",
        "test new ... MISSING\n",
        "plays 3 frames late",
        "test result: FAILED. 1 passed; 1 failed; 1 missing; 0 updated; 0 filtered out; finished in ",
    ] {
        assert!(summary.contains(line), "{summary}");
    }
    assert!(!summary.contains(['\u{1}', '\u{1b}']));
    let xml = folder.read("out/junit.xml");
    for part in [
        r#"<testsuite name="suite" tests="3" skipped="0" errors="0" failures="2">"#,
        r#"<testcase name="still" classname="suite"/>"#,
        r#"<failure message="there is no reference" type="missing">"#,
        &format!(r#"<failure message="clip `{AS_TEXT}` plays 3 frames late; "#),
    ] {
        assert!(xml.contains(part), "{xml}");
    }
}

#[test]
fn the_report_is_one_file_with_failures_first_and_names_as_text() {
    let folder = mixed();
    folder.run("test suite.toml --report out").exits(1);
    let page = folder.read("out/index.html");
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 1);
    assert!(page.contains(&format!("<li>clip `{AS_TEXT}` plays 3 frames late</li>")) && !page.contains("<script"));
    let order = ["<section id=\"clip-", "type=\"range\"", "<section id=\"new\"", "alt=\"still\""];
    assert!(order.map(|part| page.find(part).unwrap()).is_sorted());

    let decode = |source: &str| {
        let encoded = source.strip_prefix("data:image/png;base64,").unwrap().split('"').next().unwrap();
        image::load_from_memory(&base64::prelude::BASE64_STANDARD.decode(encoded).unwrap()).unwrap().into_rgba8()
    };
    let pictures: Vec<RgbaImage> = page.split(" src=\"").skip(1).map(decode).collect();
    let [expected, actual, difference, _new, still] = &pictures[..] else { panic!("{} pictures", pictures.len()) };
    let results = results(&folder, "", 1);
    assert!(*expected == folder.image(column(&results, "reference")[2]) && actual != expected);
    assert!(*still == folder.image("references/still.png"));
    let marked: Vec<_> = difference.enumerate_pixels().filter(|(.., pixel)| pixel[0] != pixel[1]).collect();
    assert_eq!(results["shots"][2]["pixels"], marked.len());
    assert!(marked.len() > 50 && marked.iter().all(|&(x, y, _)| expected[(x, y)] != actual[(x, y)]));
}

#[test]
fn the_library_runs_the_same_suite() {
    let folder = project(&[WAVE, "name = 'rest'"]);
    let suite = Suite::open(folder.path("suite.toml")).unwrap();
    assert!(!suite.run().unwrap().passed());
    suite.clone().update(true).run().unwrap().assert_passed();
    results(&folder, "", 0);

    edit(&folder, "arm.rig.toml", "pivot = [0.0, 0.0, 0.0]", "pivot = [0.0, 0.012, 0.0]");
    let report = suite.filter("wave").poses_only(true).run().unwrap();
    let [shot] = report.shots() else { panic!("{report}") };
    assert_eq!((shot.name(), shot.status()), ("wave", Status::Failed));
    let panic = std::panic::catch_unwind(|| report.assert_passed()).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("wave: prop `sword` moved 12 mm"));
}
