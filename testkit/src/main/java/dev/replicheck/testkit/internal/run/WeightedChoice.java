package dev.replicheck.testkit.internal.run;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** Random choice by weight. */
public final class WeightedChoice {
    private WeightedChoice() {}

    /** One of the options, with a chance in proportion to its weight. The last if none has any. */
    public static <T> T of(List<T> options, ToDoubleFunction<T> weight, RandomGenerator random) {
        double[] sums = new double[options.size()];
        double total = 0;
        for (int i = 0; i < sums.length; i++) {
            total += weight.applyAsDouble(options.get(i));
            sums[i] = total;
        }
        double point = random.nextDouble() * total;
        int index = 0;
        while (index < sums.length - 1 && point >= sums[index]) {
            index++;
        }
        return options.get(index);
    }
}
