//! Confidence against correctness.

use sheetlab_analysis::{ConfidenceScale, Design, calibration, self_assessment};

use crate::{assert_close, table};

fn scale(confident: &str, unconfident: &str) -> ConfidenceScale {
    ConfidenceScale::new("sure", vec![confident.to_owned()], vec![unconfident.to_owned()])
}

#[test]
fn the_counts_of_the_guardian_papers_table_3_give_its_ratios() {
    let mut text = "experiment,group,sure,correct\n".to_owned();
    for (who, counts) in
        [("E2,e", [1, 3, 4]), ("E2,f", [1, 1, 5]), ("E3,e", [0, 10, 5]), ("E3,f", [4, 4, 13])]
    {
        for (answer, count) in ["1,yes", "7,no", "1.0,no"].iter().zip(counts) {
            text += &format!("{who},{answer}\n").repeat(count);
        }
    }
    let design = Design::new(Some("group"), Some("experiment"));
    let result = self_assessment(&table(&text), &design, &scale("1", "7"), "correct").unwrap();
    let ratios: Vec<_> = result.strata.iter().flat_map(|s| &s.result).map(|g| g.ratio.unwrap()).collect();
    assert_close(ratios.try_into().unwrap(), [1.0, 0.4, 2.0, 8.0 / 13.0]);
    let shares = result.pooled.iter().map(|g| (g.confident_among_wrong.count, g.confident_among_wrong.of));
    assert_eq!(shares.collect::<Vec<_>>(), [(9, 22), (18, 23)]);
}

#[test]
fn dropped_answers_are_counted_and_named() {
    let table = table("id,sure,correct\na,SURE,1\nb,shure,0\nc,,0\nd,sure,\ne,not sure,0\n");
    let result = self_assessment(&table, &Design::default(), &scale("Sure", "Not sure"), "correct").unwrap();
    let all = &result.pooled[0];
    assert_eq!((all.realistic, all.unsure, all.unanswered, all.ungraded, all.ratio), (2, 1, 1, 1, None));
    assert_eq!(all.unsure_answers, ["shure"]);
}

#[test]
fn text_on_a_scale_of_numbers_is_not_taken_for_unsure() {
    let table = table("sure,correct\n1,1\n2?,0\n");
    let error = self_assessment(&table, &Design::default(), &scale("1", "7"), "correct").unwrap_err();
    assert!(
        error.to_string().starts_with("people.csv, line 3: in the column \"sure\", \"2?\" is not a number")
    );
}

#[test]
fn the_auc_counts_unsure_answers_and_is_bounded_for_open_grades() {
    // auc <- function(r, w) wilcox.test(-r, -w)$statistic / length(r) / length(w)
    // auc(c(1, 2, 4, 6), c(2, 4, 5, 7, 7)), and its range with 1 and 7 added to either side
    let table = table("sure,correct\n1,1\n2,1\n4,1\n6,1\n2,0\n4,0\n5,0\n7,0\n7,0\n1,\n7,\n");
    let words = |answers: [u8; 3]| answers.map(|answer| answer.to_string()).to_vec();
    let scale = ConfidenceScale::new("sure", words([1, 2, 3]), words([5, 6, 7]));
    let result = calibration(&table, &Design::default(), &scale, "correct").unwrap();
    assert_close([result.separation[0].auc.unwrap().estimate], [0.75]);
    assert_close(result.separation[0].extremes.unwrap(), [0.55, 5.0 / 6.0]);
    // Five judged rightly and two did not; the two without a grade join one side or the other.
    let counts = result.extremes.unwrap().map(|groups| (groups[0].realistic, groups[0].unrealistic));
    assert_eq!(counts, [(5, 4), (7, 2)]);
}

#[test]
fn the_extreme_aucs_are_those_of_trying_every_grade_for_the_open_workbooks() {
    let words = |answers: [u8; 3]| answers.map(|answer| answer.to_string()).to_vec();
    let scale = ConfidenceScale::new("sure", words([5, 6, 7]), words([1, 2, 3]));
    let open = [3, 7, 1, 3, 5, 4];
    for (correct, wrong) in [(&[7, 5, 3][..], &[1, 3, 6, 6][..]), (&[], &[2, 7]), (&[4], &[]), (&[], &[])] {
        let rows = |answers: &[i32], grade: &str| {
            String::from_iter(answers.iter().map(|a| format!("{a},{grade}\n")))
        };
        let text = format!("sure,correct\n{}{}{}", rows(correct, "1"), rows(wrong, "0"), rows(&open, "NA"));
        let aucs = (0..1 << open.len()).filter_map(|choice: u32| {
            let side = |bit| (0..open.len()).filter(move |at| choice >> at & 1 == bit).map(|at| &open[at]);
            let pairs =
                correct.iter().chain(side(1)).flat_map(|c| wrong.iter().chain(side(0)).map(move |w| c - w));
            let wins = Vec::from_iter(pairs.map(|lead| f64::from(lead.signum() + 1) / 2.0));
            (!wins.is_empty()).then(|| wins.iter().sum::<f64>() / wins.len() as f64)
        });
        let expected = aucs.fold([1.0, 0.0], |[low, high], auc| [auc.min(low), auc.max(high)]);
        let result = calibration(&table(&text), &Design::default(), &scale, "correct").unwrap();
        assert_close(result.separation[0].extremes.unwrap(), expected);
    }
}
