//! Each kind of hypothesis, against R 4.2.2.

use sheetlab_analysis::{Alternative, Design, Hypothesis, Method, compare};

use crate::{assert_close, table};

#[test]
fn each_kind_of_hypothesis_gives_the_p_value_of_r() {
    // i <- 0:35; d <- data.frame(g = factor(i%%3), s = factor(i%%5 < 2), y = (i*i)%%11 + i%%3, x = (i*7)%%13,
    //   u = as.numeric(i%%4 > 0), v = as.numeric(i%%7 < 2)); t <- droplevels(subset(d, g != 2))
    let row = |i: u32| {
        format!(
            "{},{},{},{},{},{}\n",
            i % 3,
            i % 5 < 2,
            i * i % 11 + i % 3,
            i * 7 % 13,
            !i.is_multiple_of(4),
            i % 7 < 2
        )
    };
    let table = table(&format!("g,s,y,x,u,v\n{}", (0..36).map(row).collect::<String>()));
    let run = |outcome, groups: &str, edit: fn(&mut Hypothesis)| {
        let mut hypothesis = Hypothesis::about(outcome, groups.chars().map(String::from).collect());
        edit(&mut hypothesis);
        compare(&table, &Design::new(Some("g"), Some("s")), &hypothesis).unwrap()
    };
    // ci <- binom.test(sum(d$u > d$v), sum(d$u != d$v))$conf.int; ci / (1 - ci)
    let odds = run("u", "", |h| h.paired_with = Some("v".into())).pooled.effects.remove(0).effect;
    assert_close([odds.estimate, odds.low, odds.high], [19.0 / 3.0, 1.86432743116, 33.41647589565]);
    let results = [
        // n <- table(t$s, t$g); w <- apply(n, 1, prod) / rowSums(n); k <- cbind(w, -w) / sum(w)
        // m <- tapply(t$y, t[c("s", "g")], mean); v <- k^2 * tapply(t$y, t[c("s", "g")], var) / n
        // 2 * pt(-abs(sum(k * m)) / sqrt(sum(v)), sum(v)^2 / sum(v^2 / (n - 1)))
        run("y", "01", |h| h.test = Some(Method::Welch)).pooled,
        // car::Anova(lm(y ~ g * s, t))
        run("y", "01", |h| h.test = Some(Method::T)).pooled,
        // t.test(y ~ g, subset(t, s == FALSE))
        run("y", "01", |h| h.test = Some(Method::Welch)).strata.remove(0).result,
        // d$r <- ave(d$y, d$s, FUN = function(y) rank(y) / (length(y) + 1))
        // coin::independence_test(r ~ g | s, d, teststat = "quad")
        run("y", "012", |_| ()).pooled,
        // drop1(lm(y ~ x + s + g, d), test = "F")
        run("y", "012", |h| h.covariates = vec!["x".into()]).pooled,
        // t.test(d$y[d$g == 0], mu = 5, alternative = "less")
        run("y", "0", |h| (h.test, h.against, h.direction) = (Some(Method::T), Some(5.0), Alternative::Less))
            .pooled,
        // t.test(d$y, d$x, paired = TRUE)
        run("y", "", |h| (h.test, h.paired_with) = (Some(Method::T), Some("x".into()))).pooled,
        // binom.test(sum(d$u), 36, 0.6)
        run("u", "", |h| h.against = Some(0.6)).pooled,
        // binom.test(sum(d$u > d$v), sum(d$u != d$v))
        run("u", "", |h| h.paired_with = Some("v".into())).pooled,
    ];
    assert_close(
        results.map(|result| result.test.unwrap().p),
        [
            0.411377992632,
            0.40978908903,
            0.482189077005,
            0.111853908491,
            0.181588589681,
            0.0793771736279,
            0.223931003646,
            0.0875394347599,
            0.000855445861816,
        ],
    );
}

#[test]
fn unknown_grades_can_overturn_a_result_and_holm_can_too() {
    let table = table(&format!("g,y\n{}{}a,\nb,\n", "a,1\n".repeat(4), "b,0\n".repeat(4)));
    let mut design = Design::new(Some("g"), None);
    design.ranges = vec![("y".into(), [0.0, 1.0])];
    let mut pooled = compare(&table, &design, &Hypothesis::new("y", "a", "b")).unwrap().pooled;
    let extremes = pooled.extremes.clone().unwrap();
    // Of the 252 ways to split ten people, 52 are as uneven as 4 to 1, and 2 as 5 to 0.
    assert_close([0, 1].map(|at| extremes.cases[at].test.as_ref().unwrap().p), [52.0 / 252.0, 2.0 / 252.0]);
    assert!(!extremes.same_conclusion && pooled.test.as_ref().unwrap().significant);
    pooled.correct(&[0.5], 0.05);
    assert_close([pooled.test.as_ref().unwrap().p_holm.unwrap()], [4.0 / 70.0]);
    assert!(!pooled.test.unwrap().significant);
}

#[test]
fn shapiro_wilk_chooses_between_welch_and_wilcoxon() {
    // i <- 0:35; g <- i%%3; x <- (i*7)%%13; z <- (i%%4 == 0) * i^2 + i%%2
    // In the groups 0 and 1, shapiro.test gives 0.67 and 0.88 for x, and less than 1e-5 for z.
    let row =
        |i: u32| format!("{},{},{}\n", i % 3, i * 7 % 13, u32::from(i.is_multiple_of(4)) * i * i + i % 2);
    let table = table(&format!("g,x,z\n{}", (0..36).map(row).collect::<String>()));
    let test = |outcome| {
        let mut hypothesis = Hypothesis::new(outcome, "0", "1");
        hypothesis.test = Some(Method::TIfNormal);
        compare(&table, &Design::new(Some("g"), None), &hypothesis).unwrap().pooled.test.unwrap()
    };
    // t.test(x[g == 0], x[g == 1])
    assert_close([test("x").p], [0.713221113967]);
    assert!(test("z").name.contains("rank-sum"));
}
