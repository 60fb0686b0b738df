# Repeats the tests of report.html from outcomes.csv, which lies beside this
# file, and compares the p-values. Run it with: Rscript repeat-tests.R
#
# It needs the packages coin and, for mixed models, lmerTest. The methods come
# first, and this study's tests follow under "This study". The exit status is 1
# if a p-value differs. Each test takes the rows from comparing() and returns p.

# Reading the data ----

if (!l10n_info()[["UTF-8"]]) {
  invisible(suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8")))
}
set.seed(1)

# "This study" sets these: the table, and how it spells 1, 0 and no value.
outcomes <- NULL
yes <- NULL
no <- NULL
no_answer <- NULL

# Names and categories match in any letter case and spacing.
fold <- function(text) tolower(trimws(gsub("(*UCP)\\s+", " ", text, perl = TRUE)))

read_outcomes <- function() {
  script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
  folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
  cells <- read.csv(file.path(folder, "outcomes.csv"),
    header = FALSE, colClasses = "character", na.strings = character(), encoding = "UTF-8"
  )
  # An apostrophe guards text that a spreadsheet would run as a formula.
  cells[] <- lapply(cells, sub, pattern = "^'(?=['\\s[:cntrl:]]*[=+@-])", replacement = "", perl = TRUE)
  list(header = fold(unlist(cells[1, ])), cells = cells[-1, , drop = FALSE])
}

texts <- function(column) fold(outcomes$cells[[match(fold(column), outcomes$header)]])

categories <- function(column) {
  values <- texts(column)
  replace(values, values %in% fold(c("", no_answer)), NA)
}

numbers <- function(column) {
  values <- categories(column)
  values[values %in% fold(yes)] <- "1"
  values[values %in% fold(no)] <- "0"
  suppressWarnings(as.numeric(values))
}

is_among <- function(column, words, values) texts(column) %in% fold(words) | numbers(column) %in% values

is_empty <- function(column) {
  # Among numbers, these also mean that there is no value.
  marks <- c(NA, "none", "null", "-", "\u2013", "\u2014")
  is_mark <- categories(column) %in% marks
  if (all(is_mark | !is.na(numbers(column)))) is_mark else is.na(categories(column))
}

# To twelve digits of the larger, so that 0.3 - 0.1 ties with 0.5 - 0.3.
difference <- function(a, b) {
  digits <- pmin(pmax(11 - floor(log10(pmax(abs(a), abs(b)))), 0), 300)
  round(a - b, digits)
}

# Choosing the rows ----

# A row for each attempt that is not excluded, with its outcome as y.
observations <- function(y, design, covariates = list(), excluded = FALSE) {
  given <- function(values, otherwise) if (all(is.na(values))) otherwise else values
  rows <- data.frame(
    y = y,
    condition = if (is.null(design$condition)) "all" else design$condition,
    stratum = given(design$stratum, "all"),
    participant = given(design$participant, seq_along(y)),
    period = given(design$period, "all"),
    task = given(design$task, "all"),
    has_attempts = !is.null(design$participant)
  )
  rows$stratum[is.na(rows$stratum)] <- "(no stratum)"
  rows[sprintf("covariate%d", seq_along(covariates))] <- covariates
  is_whole <- complete.cases(rows[setdiff(names(rows), c("y", "condition"))])
  rows[is_whole & !design$excluded & !excluded, ]
}

in_stratum <- function(rows, stratum) rows[rows$stratum == fold(stratum), ]

# Numbers the compared conditions as `group`. Other conditions stay without
# one where a model can learn from them: in a design with attempts, and if
# these are a pair `among` several.
comparing <- function(rows, conditions, among = c()) {
  rows$is_pair <- length(among) > 0
  if (length(conditions) == 0) {
    rows$group <- 1
    return(rows)
  }
  rows$group <- match(rows$condition, fold(conditions))
  informs <- rows$has_attempts | rows$condition %in% fold(among)
  rows <- rows[!is.na(rows$condition) & (!is.na(rows$group) | informs), ]
  # A stratum in which only one condition has values compares nothing.
  is_tested <- !is.na(rows$group) & !is.na(rows$y)
  groups <- tapply(rows$group[is_tested], rows$stratum[is_tested], function(own) length(unique(own)))
  is_alone <- is_tested & length(conditions) > 1 & rows$stratum %in% names(groups)[groups < 2]
  rows[!is_alone, ]
}

# One row for each participant in the compared conditions, with their mean.
persons <- function(rows) {
  rows <- rows[!is.na(rows$group) & !is.na(rows$y), ]
  if (anyDuplicated(rows$participant)) rows$y <- difference(ave(rows$y, rows$participant), 0)
  rows[!duplicated(rows$participant), ]
}

# The rows of the strata that have both of two groups, one table for each.
strata_with_both <- function(rows) {
  Filter(function(own) all(1:2 %in% own$group), split(rows, rows$stratum))
}

# `y ~ first + ...`, with those of the further terms and covariates that vary.
model_of <- function(rows, first, further) {
  further <- c(further, grep("^covariate", names(rows), value = TRUE))
  reformulate(c(first, Filter(function(term) length(unique(rows[[term]])) > 1, further)), "y")
}

# The condition as a factor that begins with the compared groups.
with_arms <- function(rows) {
  rows <- rows[!is.na(rows$y), ]
  others <- max(rows$group, na.rm = TRUE) + as.integer(factor(rows$condition))
  rows$arm <- factor(ifelse(is.na(rows$group), others, rows$group))
  rows
}

p_of_t <- function(t, df, way) {
  switch(way,
    two.sided = 2 * pt(-abs(t), df),
    less = pt(t, df),
    greater = pt(-t, df)
  )
}

# One group, or pairs ----

one_sample_t <- function(rows, way, against) t.test(persons(rows)$y, mu = against, alternative = way)$p.value

signed_rank <- function(rows, way, against, exact) {
  changes <- difference(persons(rows)$y, against)
  changes <- changes[changes != 0]
  if (!exact) {
    return(wilcox.test(changes, alternative = way, exact = FALSE)$p.value)
  }
  if (length(changes) == 1) {
    return(binom.test(sum(changes > 0), 1, alternative = way)$p.value)
  }
  pairs <- data.frame(changes, zero = 0)
  coin::pvalue(coin::wilcoxsign_test(changes ~ zero, pairs, alternative = way, distribution = "exact"))
}

mcnemar <- function(rows, way) {
  changes <- persons(rows)$y
  binom.test(sum(changes > 0), sum(changes != 0), alternative = way)$p.value
}

# The exact binomial test. Where participants have shares of several attempts,
# it is taken at Korn and Graubard's effective sample size.
share_test <- function(rows, way, against) {
  shares <- persons(rows)$y
  people <- length(shares)
  if (all(shares %in% 0:1)) {
    return(binom.test(sum(shares), people, against, way)$p.value)
  }
  share <- mean(shares)
  size <- share * (1 - share) * people / var(shares) * (qnorm(0.975) / qt(0.975, people - 1))^2
  attempts <- sum(!is.na(rows$group) & !is.na(rows$y))
  size <- if (is.finite(size)) max(min(size, attempts), people) else people
  above <- pbeta(against, share * size, (1 - share) * size + 1)
  below <- pbeta(1 - against, (1 - share) * size, share * size + 1)
  switch(way,
    two.sided = min(1, 2 * above, 2 * below),
    less = below,
    greater = above
  )
}

# Independent groups ----

rank_sum <- function(rows, way, exact) {
  strata <- strata_with_both(persons(rows))
  if (length(strata) > 1) {
    return(van_elteren(strata, way, exact))
  }
  own <- strata[[1]]
  if (exact) {
    coin::pvalue(coin::wilcox_test(y ~ factor(group), own, alternative = way, distribution = "exact"))
  } else {
    wilcox.test(y ~ group, own, alternative = way, exact = FALSE)$p.value
  }
}

# Each stratum's rank sum is weighted by 1 / (n + 1). The exact distribution
# combines those that coin gives for the strata.
van_elteren <- function(strata, way, exact) {
  observed <- 0
  variance <- 0
  sums <- 0
  chances <- 1
  for (own in Filter(function(own) length(unique(own$y)) > 1, strata)) {
    test <- coin::wilcox_test(y ~ factor(group), own, distribution = if (exact) "exact" else "asymptotic")
    spread <- sqrt(c(coin::variance(test))) / (nrow(own) + 1)
    observed <- observed + spread * c(coin::statistic(test))
    variance <- variance + spread^2
    if (exact) {
      possible <- coin::support(test)
      sums <- c(outer(sums, spread * possible, "+"))
      chances <- c(outer(chances, coin::dperm(test, possible)))
    }
  }
  if (!exact) {
    return(p_of_t(observed / sqrt(variance), Inf, way))
  }
  noise <- 1e-9
  sum(chances[switch(way,
    two.sided = abs(sums) >= abs(observed) - noise,
    less = sums <= observed + noise,
    greater = sums >= observed - noise
  )])
}

# With strata, their differences are weighted by n1 n2 / (n1 + n2).
two_sample_t <- function(rows, way, equal_spread) {
  strata <- strata_with_both(persons(rows))
  if (length(strata) == 1) {
    return(t.test(y ~ group, strata[[1]], alternative = way, var.equal = equal_spread)$p.value)
  }
  each <- function(summary) t(sapply(strata, function(own) tapply(own$y, own$group, summary)))
  n <- each(length)
  squares <- each(function(y) sum((y - mean(y))^2))
  weights <- n[, 1] * n[, 2] / rowSums(n)
  weights <- weights / sum(weights)
  estimate <- sum(weights * (each(mean)[, 1] - each(mean)[, 2]))
  variances <- if (equal_spread) sum(squares) / sum(n - 1) else squares / (n - 1)
  parts <- weights^2 * variances / n
  df <- if (equal_spread) sum(n - 1) else sum(parts)^2 / sum(parts^2 / (n - 1))
  p_of_t(estimate / sqrt(sum(parts)), df, way)
}

# Fisher's test, or with strata the exact Cochran-Mantel-Haenszel test.
exact_counts <- function(rows, way) {
  counts <- table(rows$group, factor(rows$y, c(1, 0)), rows$stratum)
  if (dim(counts)[3] > 1) {
    mantelhaen.test(counts, alternative = way, exact = TRUE)$p.value
  } else {
    fisher.test(counts[, , 1], alternative = way, workspace = 2e7)$p.value
  }
}

fisher <- function(rows, way) exact_counts(persons(rows), way)

kruskal_wallis <- function(rows) {
  rows <- persons(rows)
  if (length(unique(rows$stratum)) == 1) {
    return(kruskal.test(y ~ group, rows)$p.value)
  }
  rows$score <- ave(rows$y, rows$stratum, FUN = function(y) rank(y) / (length(y) + 1))
  coin::pvalue(coin::independence_test(score ~ factor(group) | factor(stratum), rows, teststat = "quadratic"))
}

ancova <- function(rows, way) {
  tested <- rows[!is.na(rows$group) & !is.na(rows$y), ]
  # A pair is taken from the model of all its hypothesis's conditions.
  rows <- with_arms(if (rows$is_pair[1] && !anyDuplicated(tested$participant)) rows else persons(rows))
  model <- lm(model_of(rows, "arm", "stratum"), rows)
  if (max(rows$group, na.rm = TRUE) > 2) {
    return(drop1(model, "arm", test = "F")["arm", "Pr(>F)"])
  }
  p_of_t(-coef(summary(model))["arm2", "t value"], model$df.residual, way)
}

# Several attempts of each participant ----

# Those who have a value in each of two conditions and periods. y is the first
# period less the second, the group is their first condition, and each order of
# tasks is a stratum.
orders <- function(rows) {
  rows <- rows[order(rows$period), ]
  crosses <- function(own) nrow(own) == 2 && setequal(own$group, 1:2) && !anyNA(own$y) && !anyDuplicated(own$period)
  change <- function(own) {
    stratum <- paste(c(own$stratum, own$task), collapse = "\n")
    data.frame(y = difference(own$y[1], own$y[2]), group = own$group[1], stratum)
  }
  do.call(rbind, lapply(Filter(crosses, split(rows, rows$participant)), change))
}

crossover <- function(rows, way, exact) van_elteren(strata_with_both(orders(rows)), way, exact)

mainland_gart <- function(rows, way) {
  changed <- orders(rows)
  changed <- changed[changed$y != 0, ]
  changed$y <- as.numeric(changed$y > 0)
  strata <- Filter(function(own) all(0:1 %in% own$y), strata_with_both(changed))
  if (length(strata) == 0) 1 else exact_counts(do.call(rbind, strata), way)
}

# REML, with Satterthwaite's degrees of freedom.
mixed_model <- function(rows, way) {
  rows <- with_arms(rows)
  formula <- model_of(rows, c("arm", "(1 | participant)"), c("period", "task", "stratum"))
  model <- suppressMessages(lmerTest::lmer(formula, rows))
  compared <- paste0("arm", 2:max(rows$group, na.rm = TRUE))
  contrasts <- 1 * outer(compared, names(lme4::fixef(model)), "==")
  if (length(compared) > 1) {
    return(lmerTest::contestMD(model, contrasts)[["Pr(>F)"]])
  }
  test <- lmerTest::contest1D(model, c(contrasts))
  p_of_t(-test[["t value"]], test$df, way)
}

# How much the conditions explain beyond the other terms, against 4,999 new
# draws. Where most participants change conditions, a draw renames each one's
# conditions. Otherwise participants trade theirs within a stratum.
randomisation <- function(rows, way, draws = 4999) {
  rows <- with_arms(if (rows$has_attempts[1]) rows else persons(rows))
  count <- max(rows$group, na.rm = TRUE)
  who <- as.integer(factor(rows$participant))
  own <- lapply(split(rows$group, who), na.omit)
  changes <- lengths(lapply(own, unique)) > 1
  is_within <- any(changes) && sum(changes) >= sum(!changes & lengths(own) > 1)
  rows$uncompared <- factor(ifelse(is.na(rows$group), rows$arm, 0))
  known <- model.matrix(model_of(rows, "1", c("period", "task", "stratum", "uncompared")), rows)
  known <- qr(if (is_within) cbind(known, outer(who, unique(who), "==")) else known)
  outcome <- qr.resid(known, rows$y)

  extremity <- function(group) {
    contrasts <- qr.resid(known, 1 * sapply(seq_len(count - 1), function(one) group %in% one))
    contrasts <- contrasts[, colSums(contrasts^2) > 1e-12, drop = FALSE]
    explained <- if (ncol(contrasts)) sqrt(sum(qr.fitted(qr(contrasts), outcome)^2)) else 0
    explained * switch(way,
      two.sided = 1,
      less = -sign(sum(contrasts * outcome)),
      greater = sign(sum(contrasts * outcome))
    )
  }
  traders <- which(lengths(own) > 0 & !changes)
  traded <- sapply(own[traders], `[`, 1)
  strata <- rows$stratum[match(traders, who)]
  draw <- function() {
    if (is_within) {
      renamed <- (order(rep(seq_along(own), each = count), runif(count * length(own))) - 1) %% count + 1
      return(renamed[(who - 1) * count + rows$group])
    }
    dealt <- replace(traded, order(strata), traded[order(strata, runif(length(traders)))])
    ifelse(who %in% traders & !is.na(rows$group), dealt[match(who, traders)], rows$group)
  }
  (1 + sum(replicate(draws, extremity(draw())) >= extremity(rows$group) - 1e-9)) / (draws + 1)
}

# Comparing with the report ----

agreements <- logical()

# Two p-values agree to a thousandth of their size. A test that draws at random
# has `slack` for the chance in both results.
check <- function(name, p, reported, slack = 0) {
  p <- tryCatch(as.numeric(p), error = function(error) {
    message(conditionMessage(error))
    NA
  })
  agrees <- isTRUE(abs(p - reported) <= 0.001 * reported + 1e-12 + slack)
  agreements <<- c(agreements, agrees)
  cat(sprintf("%-7s R %-10.4g report %-10.4g %s\n", if (agrees) "agrees" else "DIFFERS", p, reported, name))
  p
}

conclude <- function() {
  cat(sprintf("%d of %d p-values agree.", sum(agreements), length(agreements)))
  cat(" report.html has their group sizes, effects and intervals.\n")
  if (!all(agreements) && !interactive()) quit(status = 1)
}
