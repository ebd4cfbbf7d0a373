package dev.replicheck.testkit.internal.shrink;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.Plan;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.RangeDraw;
import dev.replicheck.testkit.internal.plan.Repetition;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.plan.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes that make the shape and the arguments of steps as simple as they can be. */
final class ArgumentCuts {
    /** Up to this many values are tried one by one, and so are more of a kind that has no order, such as names. */
    private static final int FEW = 8;

    private static final int FEW_NAMES = 32;
    private static final int LIKE_STEPS = 4;

    /** A part of an argument of a step. */
    private record Site(int step, int argument, List<Integer> path) {
        Argument in(List<PlannedStep> steps) {
            List<Argument> arguments = step < steps.size() ? steps.get(step).arguments() : List.of();
            return argument < arguments.size() ? arguments.get(argument) : GONE;
        }
    }

    private static final Argument GONE = Argument.of(new Value.Sequence(List.of()));

    private ArgumentCuts() {}

    static void shape(Cutter cutter) {
        for (String name : cutter.best().shape().keySet()) {
            Integer min = cutter.best().minimums().get(name);
            Integer value = cutter.best().shape().get(name);
            IntPredicate keeps = smaller -> cutter.keeps(best -> best.plan().withChoice(name, smaller));
            if (min != null
                    && value != null
                    && min < value
                    && !keeps.test(min)
                    && !(min + 1 < value && keeps.test(min + 1))) {
                Cutter.lowest(min, value, keeps);
            }
        }
    }

    /**
     * Treats the many steps of one action as one: gives them all the simplest value of an argument, or else sorts them by
     * it, so that values which must differ end up as 1, 2, 3.
     */
    static void likeSteps(Cutter cutter) {
        Map<List<Object>, List<Site>> columns = new LinkedHashMap<>();
        List<PlannedStep> all = cutter.best().plan().steps();
        for (Site site : arguments(all)) {
            columns.computeIfAbsent(List.of(all.get(site.step()).name(), site.argument()), it -> new ArrayList<>())
                    .add(site);
        }
        for (List<Site> column : columns.values()) {
            if (column.size() >= LIKE_STEPS
                    && cutter.best().steps().size() == all.size()
                    && !cutter.keeps(best -> simplest(cutter, best.plan(), column))) {
                cutter.keeps(best -> column.get(0).argument() == 0 ? sorted(best.plan(), column) : null);
            }
        }
    }

    /** Shrinks the values that occur more than once together, since they may have to stay equal, and then each alone. */
    static void values(Cutter cutter) {
        List<PlannedStep> steps = cutter.best().plan().steps();
        Map<Value, List<Site>> equal = new LinkedHashMap<>();
        arguments(steps).forEach(site -> addParts(site, site.in(steps).value(), equal));
        List<List<Site>> groups = Stream.concat(
                        equal.values().stream().filter(sites -> sites.size() > 1),
                        arguments(steps).stream().map(List::of))
                .toList();
        cutter.continueWith(new ValueSearch(groups, List.of(), null, 0));
    }

    /** The step with each of two picked values in the other's place, also as the subject of its moment. */
    static PlannedStep swapped(PlannedStep step, Value one, Value other) {
        PlannedStep changed = step;
        for (int index = 0; index < step.arguments().size(); index++) {
            Argument argument = step.arguments().get(index);
            if (argument.origin() instanceof ListDraw && List.of(one, other).contains(argument.value())) {
                changed =
                        changed.withArgument(index, Argument.of(argument.value().equals(one) ? other : one));
            }
        }
        PlannedStep renamed = renamed(changed, one, other);
        return renamed.equals(changed) ? renamed(changed, other, one) : renamed;
    }

    /**
     * One search among the simpler values of one part of the first group, whose sites all hold the same value.
     *
     * @param done the parts that are as simple as they can be
     * @param begun the part in which the last search succeeded
     * @param reach how far from the end of its list that was, or 0. Values crowd towards
     *     the current one, so those further than that from the end of the next list are known to pass.
     */
    private record ValueSearch(
            List<List<Site>> groups,
            List<ValueChange> done,
            @Nullable ValueChange begun,
            int reach) implements Cutter.Pass {
        @Override
        public void run(Cutter cutter) {
            if (groups.isEmpty()) {
                return;
            }
            Plan plan = cutter.best().plan();
            Predicate<Site> isSimplest =
                    site -> choices(cutter, site.in(plan.steps()), site).isEmpty();
            // What a step can pick often depends on an earlier one, so a pick follows wherever the first site leads.
            List<Site> sites = groups.get(0).stream()
                    .dropWhile(isSimplest)
                    .filter(site -> site.in(plan.steps()).origin() instanceof ListDraw || !isSimplest.test(site))
                    .toList();
            Map<ValueChange, List<Argument>> parts =
                    sites.size() < Math.min(2, groups.get(0).size())
                            ? new LinkedHashMap<>()
                            : choices(cutter, sites.get(0).in(plan.steps()), sites.get(0));
            parts.keySet().removeAll(new HashSet<>(done));
            if (parts.isEmpty()) {
                cutter.continueWith(new ValueSearch(groups.subList(1, groups.size()), List.of(), null, 0));
                return;
            }
            ValueChange part = begun != null && parts.containsKey(begun)
                    ? begun
                    : parts.keySet().iterator().next();
            List<Argument> values = requireNonNull(parts.get(part));
            int first = part.equals(begun) && reach > 0 && isOrdered(part, values.get(0))
                    ? Math.max(0, values.size() - reach)
                    : 0;
            int kept = simplestKept(
                    part,
                    values,
                    first,
                    index -> cutter.keeps(best -> changed(cutter, plan, sites, values.get(index))));
            cutter.continueWith(
                    kept < values.size()
                            ? new ValueSearch(groups, done, part, kept == first ? 0 : values.size() - kept)
                            : new ValueSearch(
                                    groups,
                                    Stream.concat(done.stream(), Stream.of(part))
                                            .toList(),
                                    null,
                                    0));
        }

        /** The index of the simplest value that is kept, or the size of the list if none is. */
        private static int simplestKept(ValueChange part, List<Argument> values, int first, IntPredicate keeps) {
            int size = values.size();
            boolean ordered = isOrdered(part, values.get(0));
            int inTurn = first > 0 ? 0 : size <= FEW ? size : ordered ? 2 : Math.min(size, FEW_NAMES);
            for (int index = 0; index < inTurn; index++) {
                if (keeps.test(index)) {
                    return index;
                }
            }
            int passes = Math.max(first, inTurn) - 1;
            // There is a list for each pair of a list's elements, and few lead anywhere.
            if (part.places().size() > 1 && passes < size - 1) {
                return keeps.test(size - 1) ? Cutter.lowest(passes, size - 1, keeps) : size;
            }
            int lowest = Cutter.lowest(passes, size, keeps);
            // Where only every other value fails, halving finds none.
            return lowest == size && size > FEW && keeps.test(size - 2) ? size - 2 : lowest;
        }
    }

    private static boolean isOrdered(ValueChange part, Argument sample) {
        return sample.origin() instanceof RangeDraw
                || !part.places().isEmpty()
                || (!(sample.origin() instanceof ListDraw)
                        && ValueChange.partAt(sample.value(), part.path()) instanceof Value.Scalar scalar
                        && !(scalar.value() instanceof String));
    }

    /** The argument's simpler values that differ from it only within a site, by the part in which they differ. */
    private static Map<ValueChange, List<Argument>> choices(Cutter cutter, Argument argument, Site site) {
        Map<ValueChange, List<Argument>> parts = new LinkedHashMap<>(cutter.simpler(argument));
        parts.keySet().removeIf(change -> !change.isWithin(site.path()));
        return parts;
    }

    /** The plan with a new argument at the first site and the same change at the others, if their draws offer it. */
    private static @Nullable Plan changed(Cutter cutter, Plan plan, List<Site> sites, Argument first) {
        List<PlannedStep> steps = new ArrayList<>(plan.steps());
        Value old = sites.get(0).in(steps).value();
        Value wanted = ValueChange.partAt(first.value(), sites.get(0).path());
        set(steps, sites.get(0), first);
        for (Site site : sites.subList(1, sites.size())) {
            Optional<Argument> same =
                    site.in(steps).origin() instanceof ListDraw && site.path().isEmpty()
                            ? Optional.ofNullable(wanted).map(Argument::of)
                            : choices(cutter, site.in(steps), site).values().stream()
                                    .flatMap(List::stream)
                                    .filter(it -> Objects.equals(ValueChange.partAt(it.value(), site.path()), wanted))
                                    .findFirst();
            if (same.isEmpty()) {
                return null;
            }
            set(steps, site, same.get());
        }
        if (steps.stream().noneMatch(step -> step.arguments().contains(Argument.of(old)))) {
            steps.replaceAll(step -> renamed(step, old, first.value()));
        }
        return plan.withSteps(steps);
    }

    private static Plan simplest(Cutter cutter, Plan plan, List<Site> column) {
        List<PlannedStep> steps = new ArrayList<>(plan.steps());
        column.forEach(site -> cutter.simpler(site.in(steps)).values().stream()
                .flatMap(List::stream)
                .limit(1)
                .forEach(it -> set(steps, site, it)));
        return plan.withSteps(steps);
    }

    /** The steps of a column change places, and leave their triggers behind. */
    private static Plan sorted(Plan plan, List<Site> column) {
        List<PlannedStep> steps = new ArrayList<>(plan.steps());
        List<PlannedStep> order = column.stream()
                .map(site -> steps.get(site.step()))
                .sorted(Comparator.comparing(step -> Objects.requireNonNullElse(Repetition.wholeNumber(step, 0), 0)))
                .toList();
        for (int i = 0; i < column.size(); i++) {
            PlannedStep place = steps.get(column.get(i).step());
            steps.set(
                    column.get(i).step(),
                    new PlannedStep(
                            place.exploration(),
                            place.trigger(),
                            place.name(),
                            order.get(i).arguments(),
                            order.get(i).cutShort()));
        }
        return plan.withSteps(steps);
    }

    private static PlannedStep renamed(PlannedStep step, Value from, Value to) {
        Trigger.Moment moment = step.trigger().moment();
        String name = nameOf(to);
        return moment == null || name == null || !moment.subject().equals(nameOf(from))
                ? step
                : step.withTrigger(new Trigger(
                        step.trigger().after(),
                        new Trigger.Moment(moment.kind(), name, moment.occurrence(), moment.offset())));
    }

    private static @Nullable String nameOf(Value value) {
        return value instanceof Value.Scalar scalar && scalar.value() instanceof String text
                ? text
                : value instanceof Value.Named named ? named.name() : null;
    }

    private static void set(List<PlannedStep> steps, Site site, Argument argument) {
        steps.set(
                site.step(),
                steps.get(site.step()).withArgument(site.argument(), argument).loosened());
    }

    private static List<Site> arguments(List<PlannedStep> steps) {
        return IntStream.range(0, steps.size())
                .boxed()
                .flatMap(step -> IntStream.range(0, steps.get(step).arguments().size())
                        .mapToObj(index -> new Site(step, index, List.of())))
                .toList();
    }

    private static void addParts(Site site, Value value, Map<Value, List<Site>> sites) {
        sites.computeIfAbsent(value, it -> new ArrayList<>()).add(site);
        for (int index = 0; index < value.parts().size(); index++) {
            List<Integer> path =
                    Stream.concat(site.path().stream(), Stream.of(index)).toList();
            addParts(new Site(site.step(), site.argument(), path), value.parts().get(index), sites);
        }
    }
}
