//! Expected values from R 4.2.2. The calls use these definitions:
//!
//! ```r
//! x <- c(1.1,2.3,2.9,4.2,5.6,7.4,11.8); y <- c(3.5,4.9,6.1,8.2,9.7,10.4,13.3,19.6)
//! t <- array(c(14,10,9,18, 3,1,4,6), c(2,2,2))
//! ```

use sheetlab_analysis::{
    Alternative::{Greater, TwoSided},
    *,
};

use crate::{assert_close, ends, samples};

const X: [f64; 7] = [1.1, 2.3, 2.9, 4.2, 5.6, 7.4, 11.8];
const Y: [f64; 8] = [3.5, 4.9, 6.1, 8.2, 9.7, 10.4, 13.3, 19.6];

fn tables() -> [Counts; 2] {
    [Counts::new((14, 23), (10, 28)).unwrap(), Counts::new((3, 7), (1, 7)).unwrap()]
}

#[test]
fn two_groups() {
    let both = Samples::new(X.to_vec(), Y.to_vec()).unwrap();
    // t.test(x, y)
    let test = welch_t(&both, TwoSided).unwrap();
    assert_close([test.t, test.df, test.p], [-1.9281418802937, 12.5022105444853, 0.0768581497158]);
    assert_close([test.difference.low, test.difference.high], [-9.3917081603548, 0.5524224460691]);
    // t.test(x, y, "greater", var.equal = TRUE)
    assert_close([student_t(&both, Greater).unwrap().p], [0.958808710339]);
    // wilcox.test(x, y, conf.int = TRUE)
    assert_close(ends(hodges_lehmann(&[both])), [-3.9, -9.1, 0.7]);
    // No split of seven ranks into three and four is as rare as 5%.
    assert_eq!(
        ends(hodges_lehmann(&[samples(&[1, 2, 3], &[4, 5, 6, 7])])),
        [-3.5, f64::NEG_INFINITY, f64::INFINITY]
    );
}

#[test]
fn one_group() {
    // t.test(x, mu = 2), and the roots of pt(t, 6, ncp) = 0.975 and 0.025 over sqrt(7)
    let x = Differences::from_fixed(&X, 2.0).unwrap();
    assert_close([one_sample_t(&x, TwoSided).unwrap().p], [0.0695081567698]);
    let d = [0.8338569715275, -0.0625750237168, 1.6824486619655];
    assert_close(ends(one_sample_cohen_d(&x)), d);
    // gamma(3) / gamma(2.5) / sqrt(3)
    assert_close(ends(one_sample_hedges_g(&x)), d.map(|d| d * 0.8686266878274));
    // wilcox.test(y, mu = 5, conf.int = TRUE), and with exact = FALSE
    let y = Differences::from_fixed(&Y, 5.0).unwrap();
    let test = signed_rank(&y, TwoSided).unwrap();
    assert_close([test.v, test.p_exact.unwrap(), test.p_normal], [32.0, 0.0546875, 0.0587074084312]);
    assert_close(ends(Some(one_sample_hodges_lehmann(&y))), [4.025, -0.1, 9.65]);
}

#[test]
fn subtraction_noise_breaks_no_tie_and_makes_no_difference() {
    let differences =
        Differences::paired([(0.3, 0.2), (0.1, 0.2), (1000.2, 1000.1), (0.1 + 0.2, 0.3)]).unwrap();
    let test = signed_rank(&differences, TwoSided).unwrap();
    assert_eq!((test.v, test.zeros), (4.0, 1));
    assert_eq!(one_sample_t(&Differences::paired([(0.3, 0.2), (0.2, 0.1)]).unwrap(), TwoSided), None);
}

#[test]
fn normality_in_each_range_of_sizes() {
    // shapiro.test(c(x, y)[1:n])
    for (n, expected) in [
        (3, [0.964285714286, 0.636886845029]),
        (5, [0.985977712391, 0.963810281760]),
        (7, [0.924331645877, 0.503787390450]),
        (15, [0.929785202916, 0.270866198185]),
    ] {
        let test = shapiro_wilk(&[X.as_slice(), &Y].concat()[..n]).unwrap();
        assert_close([test.w, test.p], expected);
    }
}

#[test]
fn several_groups_and_several_tests() {
    // kruskal.test(list(x, y, c(1.1, 1.1, 3.5)))
    let test = kruskal_wallis(&[&X, &Y, &[], &[1.1, 1.1, 3.5]]).unwrap();
    assert_close([test.h, test.p], [7.5979456876111, 0.0223937619382]);
    // From the smallest up, the factors are 4, 3, 2 and 1, and no value falls below the one before.
    assert_close(holm(&[0.04, 0.01, 0.03, 0.5]).try_into().unwrap(), [0.09, 0.04, 0.09, 0.5]);
}

#[test]
fn two_by_two_tables() {
    // fisher.test(t[, , 1], alternative = ...); fisher.test(matrix(c(2000, 1000, 1500, 2500), 2))
    assert_close(
        [TwoSided, Greater].map(|side| fisher(&tables()[0], side)),
        [0.0951998621803, 0.065358169985],
    );
    let large = Counts::new((2000, 3500), (1000, 3500)).unwrap();
    assert_close([fisher(&large, TwoSided) * 1e130], [1.33922189344]);
    // mantelhaen.test(t), and with exact = TRUE
    let test = cmh(&tables(), TwoSided).unwrap();
    assert_close(
        [test.chi_squared, test.p, test.p_exact],
        [3.3977209467886, 0.0652865647193, 0.0451618301131],
    );
    assert_close(
        ends(mantel_haenszel_odds_ratio(&tables())),
        [3.0368852459016, 1.073346537387, 8.592445846266],
    );
    // R finds these roots only to about four digits.
    let near = |ours: f64, theirs: f64| (ours / theirs - 1.0).abs() < 1e-3;
    assert!(ends(odds_ratio(&tables())).into_iter().zip([2.9354, 0.95302, 9.5942]).all(|(a, b)| near(a, b)));
    // fisher.test(matrix(c(5, 1, 0, 6), 2))
    let [estimate, low, high] = ends(odds_ratio(&[Counts::new((5, 5), (1, 7)).unwrap()]));
    assert!(estimate == f64::INFINITY && near(low, 1.68294) && high == f64::INFINITY);
}

#[test]
fn shares() {
    // prop.test(14, 23, correct = FALSE); prop.test(10, 28, correct = FALSE); binom.test(14, 23, 0.4)
    let ([p, p_low, p_high], [q, q_low, q_high]) =
        ([14.0 / 23.0, 0.4078552239138, 0.7784237720752], [10.0 / 28.0, 0.2070582950774, 0.5416969348557]);
    assert_close(ends(proportion(14, 23)), [p, p_low, p_high]);
    let newcombe = [0.0, -f64::hypot(p - p_low, q_high - q), f64::hypot(p_high - p, q - q_low)];
    assert_close(ends(risk_difference(&tables()[..1])), newcombe.map(|reach| p - q + reach));
    assert_close([binomial(14, 23, 0.4, TwoSided).unwrap()], [0.0538965665341]);
}

#[test]
fn covariates() {
    // l <- lm(c(x, y) ~ factor(0:14 %% 3) + I((0:14 * 7) %% 11) + rep(1:2, 7:8))
    // anova(l); drop1(l, test = "F"); summary(l); confint(l); sum(diff(resid(l))^2) / deviance(l)
    let (outcome, groups) = ([X.as_slice(), &Y].concat(), [vec![0; 7], vec![1; 8]].concat());
    let k = ("k", Covariate::Categories((0..15).map(|at| at % 3).collect()));
    let z = ("z", Covariate::Numbers((0..15).map(|at| f64::from(at * 7 % 11)).collect()));
    let model = ancova(&outcome, &groups, &[k, z.clone()], TwoSided).unwrap();
    let (terms, difference) = (&model.covariates, model.differences[0].difference);
    assert_close([terms[0].ss_type1, terms[1].ss_type1], [16.924, 71.8704896755]);
    assert_close([terms[0].ss_type3, terms[1].ss_type3], [40.3547806694, 73.1618847915]);
    assert_close([model.group.ss_type3, model.group.p], [70.8115062271, 0.0760738108362]);
    assert_close([model.r_squared, model.durbin_watson], [0.4687125452327, 1.1516533904042]);
    assert_close([difference.low, difference.high], [-9.4303616863814, 0.5598544340664]);

    let failure = |covariates: &[_]| ancova(&outcome, &groups, covariates, TwoSided).unwrap_err();
    assert_eq!(failure(&[z.clone(), z]), AncovaError::Redundant("z".to_owned()));
    assert_eq!(failure(&[("g", Covariate::Categories(groups.clone()))]), AncovaError::Confounded);
    assert_eq!(failure(&[("y", Covariate::Numbers(outcome.clone()))]), AncovaError::PerfectFit);
}

#[test]
fn power() {
    // power.t.test(delta = 0.658, power = 0.8, strict = TRUE, tol = 1e-12)
    let size = PlannedTest::T(0.658).sample_size(0.8, 0.05, TwoSided).unwrap();
    assert_close([size.unrounded.unwrap(), size.n as f64], [37.241573960513, 38.0]);
    // power.t.test(20, 0.5, type = "paired", alternative = "one.sided")
    assert_close([PlannedTest::OneSampleT(0.5).power(20, 0.05, Greater).unwrap()], [0.695149338245]);
    // The sum of dbinom(a, 15, 0.7) * dbinom(b, 15, 0.2) over the tables that fisher.test rejects
    assert_close([PlannedTest::Fisher(0.7, 0.2).power(15, 0.05, TwoSided).unwrap()], [0.679618897484]);
    // set.seed(1); mean(replicate(8000, wilcox.test(rnorm(12, 1), rnorm(12))$p.value <= 0.05)),
    // then the same for wilcox.test(rnorm(12, 0.8))
    for (test, expected) in [(PlannedTest::RankSum(1.0), 0.5995), (PlannedTest::SignedRank(0.8), 0.66825)] {
        assert!((test.power(12, 0.05, TwoSided).unwrap() - expected).abs() < 0.02, "{test:?}");
    }
    // On two values in equal groups, the exact rank-sum test is Fisher's.
    let binary = PlannedTest::OrdinalRankSum(vec![3.0, 7.0], vec![8.0, 2.0]);
    assert!((binary.power(15, 0.05, TwoSided).unwrap() - 0.679618897484).abs() < 0.015);
}
