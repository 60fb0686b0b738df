//! Expected values from R 4.2.2 with coin. The calls use these definitions:
//!
//! ```r
//! a <- c(1,2,2,3,3,3,5,7); b <- c(2,3,4,4,5,5,6,7,7,7,9); a2 <- c(10,12,12,15); b2 <- c(12,14,18)
//! e <- data.frame(y = c(a,b,a2,b2), g = factor(rep(c(1,2,1,2), c(8,11,4,3))), s = factor(rep(1:2, c(19,7))))
//! e$r <- ave(e$y, e$s, FUN = function(y) rank(y) / (length(y) + 1))
//! ci <- function(t, df, scale)
//!   sapply(c(.975, .025), function(p) uniroot(function(n) pt(t, df, n) - p, c(-30, 30), tol = 1e-13)$root) / scale
//! ```

use sheetlab_analysis::{Alternative, Samples, cliff_delta, cohen_d, rank_sum, stratified_rank_sum};

use crate::{assert_close, ends, samples};

fn strata() -> [Samples; 2] {
    [
        samples(&[1, 2, 2, 3, 3, 3, 5, 7], &[2, 3, 4, 4, 5, 5, 6, 7, 7, 7, 9]),
        samples(&[10, 12, 12, 15], &[12, 14, 18]),
    ]
}

#[test]
fn rank_sum_with_ties() {
    // wilcox.test(a, b, alternative, exact = FALSE)
    // coin::wilcox_test(y ~ g, subset(e, s == 1), alternative, distribution = "exact")
    for (alternative, p_normal, p_exact) in [
        (Alternative::TwoSided, 0.0404372942395, 0.0370061654891),
        (Alternative::Less, 0.0202186471198, 0.018364160779),
        (Alternative::Greater, 0.983533408192, 0.98397766664),
    ] {
        let test = rank_sum(&strata()[0], alternative).unwrap();
        assert_close([test.w, test.p_normal, test.p_exact.unwrap()], [19.0, p_normal, p_exact]);
    }
}

#[test]
fn stratified_test() {
    // coin::independence_test(r ~ g | s, e)
    // S <- lapply(split(e, e$s), function(p) combn(p$r, sum(p$g == 1), sum))
    // mean(abs(outer(S[[1]], S[[2]], "+") - 6) >= abs(sum(e$r[e$g == 1]) - 6) - 1e-9)
    let test = stratified_rank_sum(&strata(), Alternative::TwoSided).unwrap();
    assert_close(
        [test.z, test.p_normal, test.p_exact.unwrap()],
        [-2.36175243537, 0.0181887839624, 0.0171110279469],
    );
}

#[test]
fn cohens_d() {
    // ci(t.test(a, b, var.equal = TRUE)$statistic, 17, sqrt(88 / 19))
    assert_close(ends(cohen_d(&strata()[..1])), [-1.05646514417, -2.01954754319, -0.0665027428918]);
    // ci(t.test(c(1, 2), c(4, 8), var.equal = TRUE)$statistic, 2, 1)
    assert_close(
        ends(cohen_d(&[samples(&[1, 2], &[4, 8])])),
        [-2.18282062533, -4.87531840164, 0.691788966962],
    );
    // d <- -coef(lm(y ~ s + g, e))["g2"] / sigma(lm(y ~ s * g, e)); k <- sqrt(88/19 + 12/7); ci(d * k, 22, k)
    assert_close(ends(cohen_d(&strata())), [-1.03256037446, -1.85747036342, -0.187324482164]);
}

#[test]
fn large_groups_get_the_approximation() {
    // x <- (1:400) %% 7; y <- (1:500) %% 8; wilcox.test(x, y)
    // ci(t.test(x, y, var.equal = TRUE)$statistic, 898, sqrt(400 * 500 / 900))
    let cycle = |count: i32, length| (1..=count).map(|at| at % length).collect::<Vec<_>>();
    let large = samples(&cycle(400, 7), &cycle(500, 8));
    let test = rank_sum(&large, Alternative::TwoSided).unwrap();
    assert_eq!(test.p_exact, None);
    assert_close([test.p_normal], [0.00123800084532]);
    assert_close(ends(cohen_d(&[large])), [-0.22945683152, -0.361299179117, -0.0974875252318]);
}

#[test]
fn cliffs_delta() {
    // m <- sign(outer(a, b, "-")); d <- mean(m); z <- qnorm(.975)
    // v <- (10 * var(rowMeans(m)) + 7 * var(colMeans(m)) + sum((m - d)^2) / 70) / 88
    // (d - d^3 + c(-1, 1) * z * sqrt(v) * sqrt((1 - d^2)^2 + z^2 * v)) / (1 - d^2 + z^2 * v)
    assert_close(ends(cliff_delta(&strata()[..1])), [-0.568181818182, -0.856044607701, -0.0113173064656]);
    // The same with sum(w * d) and sum(w^2 * v) over both strata, for w <- prop.table(c(88/20, 12/8))
    assert_close(ends(cliff_delta(&strata())), [-0.550847457627, -0.828038094335, -0.0572686988953]);
}

#[test]
fn groups_without_overlap_still_have_an_interval_of_some_width() {
    let z2 = 3.84145882069; // qnorm(.975)^2
    assert_close(
        ends(cliff_delta(&[samples(&[5, 6, 7, 8], &[0, 1, 2, 3, 4])])),
        [1.0, (4.0 - z2) / (4.0 + z2), 1.0],
    );
}
