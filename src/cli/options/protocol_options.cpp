#include "cli/options/protocol_options.hpp"

namespace aq::cli {

void ProtocolArguments::define(Options& options, ReadOptions& read) {
  options.section("Protocol");
  options
      .choice<Method>("--method", "METHOD", protocol_.method,
                      {{"auto", Method::automatic},
                       {"loo", Method::leave_one_out},
                       {"kfold", Method::kfold},
                       {"holdout", Method::holdout}},
                      "auto is leave-one-out under 100 rows, k-fold under 1,000, then holdout")
      .only("without --folds-file", [this] { return !folds_path_ || may_be(Method::kfold); });
  options.only({"without --folds-file", [this] { return !folds_path_; }},
               [&] { define_drawing(options, read); });
  options.value("--group", "COLUMN", read.group,
                "Keep rows with the same value in one fold; the column is not an attribute");
  options.value("--time", "COLUMN", read.time, "Test each period by a model of the earlier rows")
      .only("with k-fold, a holdout or --folds-file",
            [this] { return protocol_.method != Method::leave_one_out; });
  options
      .value("--folds-file", "FILE", folds_path_,
             "Take the folds from FILE: a fold number a row, and a column for each repeat")
      .input();
  options.value("--only-fold", "K", only_fold_, "Test fold K alone, as one job of many")
      .at_most(never_tested - 1);
}

void ProtocolArguments::define_drawing(Options& options, const ReadOptions& read) {
  options.value("--folds", "K", fold_count_, "Use k-fold cross-validation with K folds")
      .at_least(2)
      .defaults_to("10")
      .only("with --method kfold or auto", [this] { return may_be(Method::kfold); });
  options.value("--holdout", "SHARE", test_share_, "Use a holdout that tests this share of rows")
      .above(0)
      .at_most(0.99)
      .defaults_to("a third")
      .only("with --method holdout, or auto without --folds",
            [this] { return may_be(Method::holdout) && !fold_count_; });
  const auto is_shuffled = [this, &read] {
    return protocol_.method != Method::leave_one_out && !read.time;
  };
  options.only({"with k-fold or a holdout, and without --time", is_shuffled}, [&] {
    options.value("--repeats", "R", protocol_.repeats, "Validate R times, each with a new shuffle")
        .at_least(1)
        .at_most(10'000);
    options.flag("--no-stratify", protocol_.stratified, "Deal the rows without regard to class");
  });
}

Plan ProtocolArguments::resolve(const Table& table, std::uint64_t seed) {
  Protocol protocol = protocol_;
  protocol.seed = seed;
  if (fold_count_) protocol.method = Method::kfold;
  if (test_share_) protocol.method = Method::holdout;
  protocol.folds = fold_count_.value_or(protocol.folds);
  protocol.test_share = test_share_.value_or(protocol.test_share);
  if (folds_path_ && !folds_file_) folds_file_.emplace(*folds_path_);
  Plan plan =
      folds_file_ ? given_plan(folds_file_->partitions_of(table)) : draw_plan(table, protocol);
  plan.protocol.seed = seed;
  plan.only_fold = only_fold_;
  return plan;
}

}  // namespace aq::cli
