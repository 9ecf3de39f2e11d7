// Weka's JRip, PART or J48 with default settings: Weka.java LEARNER TABLE FOLDS (see ../peers.py).
// Times are the fitting thread's own, so garbage collection and compilation are not charged.

import java.io.BufferedReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import weka.classifiers.Classifier;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.PART;
import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;

public class Weka {
  static final double WARM_UP_SECONDS = 1.5;
  static final int WARM_UP_ROWS = 3000;
  static final double REPEAT_SECONDS = 0.05;

  static double cpuSeconds() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
  }

  static Attribute attribute(String name, String heading) {
    if (heading.equals("x")) return new Attribute(name);
    FastVector values = new FastVector();
    for (int i = 0; i < Integer.parseInt(heading.substring(1)); i++) values.addElement("v" + i);
    return new Attribute(name, values);
  }

  static Instances read(Path path) throws Exception {
    try (BufferedReader lines = Files.newBufferedReader(path)) {
      FastVector attributes = new FastVector();
      for (String heading : lines.readLine().split(",")) {
        attributes.addElement(attribute("a" + attributes.size(), heading));
      }
      Instances table = new Instances("table", attributes, 0);
      table.setClassIndex(attributes.size() - 1);
      lines.lines().forEach(line -> table.add(new Instance(1, Arrays.stream(line.split(",", -1))
          .mapToDouble(cell -> cell.isEmpty() ? Double.NaN : Double.parseDouble(cell)).toArray())));
      return table;
    }
  }

  static Classifier fit(String learner, Instances train) throws Exception {
    Classifier model = switch (learner) {
      case "jrip" -> new JRip();
      case "part" -> new PART();
      case "j48" -> new J48();
      default -> throw new IllegalArgumentException(learner);
    };
    model.buildClassifier(train);
    return model;
  }

  static long count(String pattern, Classifier model) {
    return Pattern.compile(pattern, Pattern.MULTILINE).matcher(model.toString()).results().count();
  }

  // A default rule is not counted. A tree counts as a rule for each leaf.
  static String rulesAndConditions(Classifier model) {
    if (model instanceof JRip rip) {
      return (rip.getRuleset().size() - 1) + " " + count("\\(a\\d+ ", model);
    }
    if (model instanceof PART) return count("^a\\d+ .*: ", model) + " " + count("^a\\d+ ", model);
    int[] depths = model.toString().lines().filter(line -> line.matches("[| ]*a\\d+ .*: .*"))
        .mapToInt(line -> line.indexOf('a') / 4 + 1).toArray();
    return depths.length + " " + Arrays.stream(depths).sum();
  }

  static void measure(String learner, Instances train, Instances test) throws Exception {
    Classifier model;
    double least = Double.MAX_VALUE;
    double first = cpuSeconds();
    do {
      double start = cpuSeconds();
      model = fit(learner, train);
      least = Math.min(least, cpuSeconds() - start);
    } while (cpuSeconds() - first < REPEAT_SECONDS);

    double start = cpuSeconds();
    int errors = 0;
    for (int row = 0; row < test.numInstances(); row++) {
      if (model.classifyInstance(test.instance(row)) != test.instance(row).classValue()) errors++;
    }
    double predicting = cpuSeconds() - start;
    System.out.println(test.numInstances() + " " + errors + " " + rulesAndConditions(model) + " "
        + least + " " + predicting);
  }

  public static void main(String[] args) throws Exception {
    Instances table = read(Path.of(args[1]));
    int[] folds = Files.lines(Path.of(args[2])).mapToInt(Integer::parseInt).toArray();

    Instances sample = new Instances(table, 0, Math.min(WARM_UP_ROWS, table.numInstances()));
    for (double start = cpuSeconds(); cpuSeconds() - start < WARM_UP_SECONDS;) fit(args[0], sample);

    for (int fold = 1; fold <= Arrays.stream(folds).max().getAsInt(); fold++) {
      Instances train = new Instances(table, 0);
      Instances test = new Instances(table, 0);
      for (int row = 0; row < folds.length; row++) {
        (folds[row] == fold ? test : train).add(table.instance(row));
      }
      measure(args[0], train, test);
    }
  }
}
