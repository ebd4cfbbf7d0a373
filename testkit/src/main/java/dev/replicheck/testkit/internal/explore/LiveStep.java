package dev.replicheck.testkit.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.scheduler.FaultCallers;
import dev.replicheck.testkit.Step;
import dev.replicheck.testkit.internal.plan.Argument;
import dev.replicheck.testkit.internal.plan.ListDraw;
import dev.replicheck.testkit.internal.plan.PlanMismatch;
import dev.replicheck.testkit.internal.plan.PlanSource;
import dev.replicheck.testkit.internal.plan.PlannedStep;
import dev.replicheck.testkit.internal.plan.RangeDraw;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Value;
import dev.replicheck.testkit.internal.recording.StepNote;
import dev.replicheck.testkit.internal.run.Assumptions;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import net.jqwik.api.Arbitrary;
import org.jspecify.annotations.Nullable;

/**
 * One step as it runs: it draws its arguments, or reads them back from a plan, and notes what they were.
 *
 * <p>A step is dropped if its precondition is false or a draw has nothing to give. A failed {@linkplain Assumptions
 * assumption} in its own code may come after it has had an effect, so such a step is only cut short: it does not count
 * as having run, but stays in the plan until shrinking finds that the failure does without it.
 */
public final class LiveStep implements Step {
    /** Unwinds a step that has nothing to do. */
    private static final class Dropped extends RuntimeException {
        private static final long serialVersionUID = 1;

        Dropped() {
            super("the step has no target", null, false, false);
        }
    }

    private final Run run;
    private final StepSource source;
    private final @Nullable StepDraws given;
    private final List<Argument> stored;
    private final boolean mayLackArguments;
    private final List<Argument> arguments = new ArrayList<>();
    private final @Nullable List<String> labels;
    private final List<String> targets = new ArrayList<>();
    private final List<Class<?>> decodedTypes = new ArrayList<>();
    private final FaultCallers.Caller caller;
    private @Nullable String description;
    private boolean shown;
    private boolean failedAnAssumption;
    private boolean cutShort;
    private long longestSpan = Long.MAX_VALUE;
    private long length;

    /** With no {@code draws} it replays {@code planned}. */
    LiveStep(Run run, StepSource source, @Nullable StepDraws draws, @Nullable PlannedStep planned) {
        this.run = run;
        this.source = source;
        given = draws;
        labels = run.isRecording() ? new ArrayList<>() : null;
        stored = planned == null ? List.of() : planned.arguments();
        mayLackArguments = planned != null && planned.cutShort();
        caller = run.world().scheduler().faultCallers().newStep();
    }

    /** The run that a step belongs to, for built-in faults. */
    public static Run runOf(Step step) {
        return ((LiveStep) step).run;
    }

    /** Runs the step, and returns false if it was dropped or cut short. */
    boolean fire() {
        try {
            assume(!source.hasPrecondition() || orDrop(source.precondition()::getAsBoolean));
            caller.run(() -> source.body().accept(this));
        } catch (Dropped dropped) {
            return false;
        } catch (ClassCastException e) {
            // Generics are erased, so a stored value of the wrong type shows only when the step's own code takes it.
            String message = String.valueOf(e.getMessage());
            if (decodedTypes.stream().anyMatch(type -> message.startsWith("class " + type.getName() + " cannot"))
                    && Arrays.stream(e.getStackTrace())
                            .limit(2)
                            .anyMatch(it -> it.getClassName().startsWith(LiveStep.class.getPackageName()))) {
                throw new PlanMismatch(
                        "\"" + source.name() + "\" now takes another type: " + message.replaceFirst(" \\(.*", ""), e);
            }
            throw e;
        } catch (RuntimeException e) {
            if (!Assumptions.isFailed(e)) {
                throw e;
            }
            failedAnAssumption = true;
            cutShort = true;
            return false;
        }
        if (arguments.size() < stored.size() && !mayLackArguments) {
            throw wrongCount("fewer");
        }
        return true;
    }

    boolean wasCutShort() {
        return cutShort;
    }

    /** Whether an assumption cut it short or dropped it. */
    boolean failedAnAssumption() {
        return failedAnAssumption;
    }

    /** Runs the user's code where it can have no effect, so that an assumption that fails there drops the step. */
    private <T> T orDrop(Supplier<T> code) {
        try {
            return code.get();
        } catch (RuntimeException e) {
            if (!Assumptions.isFailed(e)) {
                throw e;
            }
            failedAnAssumption = true;
            throw new Dropped();
        }
    }

    /** Where the next argument comes from, or null if from the plan. */
    private @Nullable StepDraws draws() {
        // With an earlier step shrunk away, one that was cut short can get further than it did.
        return given == null && mayLackArguments && arguments.size() >= stored.size()
                ? new StepDraws.AtRandom(run.random("the rest of " + source.name()), List.of())
                : given;
    }

    /** Keeps the spans that it draws within a limit, where their bounds allow. */
    void limitSpans(long nanos) {
        longestSpan = nanos;
    }

    /** The time until its last undoing, or 0 if it has none. */
    long length() {
        return length;
    }

    List<Argument> arguments() {
        return arguments;
    }

    /** The names of what it picked. */
    List<String> targets() {
        return targets;
    }

    /** Only a recorded run lists the arguments. */
    String description() {
        String call = labels == null || labels.isEmpty()
                ? source.name()
                : source.name() + "(" + String.join(", ", labels) + ")";
        String text = description == null ? call : description;
        return cutShort ? text + ", until an assumption failed" : text;
    }

    @Override
    public <T> T pick(List<? extends T> options) {
        return pickBy(options, run.arguments()::nameOrText);
    }

    @Override
    public <T> T pick(List<? extends T> options, Function<? super T, String> name) {
        return pickBy(options, name);
    }

    private <T> T pickBy(List<? extends T> options, Function<? super T, ? extends @Nullable String> nameOf) {
        assume(!options.isEmpty());
        StepDraws draws = draws();
        // Only a replay is ever shrunk, so a seed's first run does not pay for the alternatives.
        ListDraw replayed = draws == null ? findStored(options, nameOf) : null;
        T option = options.get(
                draws == null
                        ? requireNonNull(replayed).index()
                        : draws.option(options.size(), it -> nameOf.apply(options.get(it))));
        String name = nameOf.apply(option);
        keep(replayed == null ? Argument.of(valueOf(option, name)) : replayed.argument(), option, name);
        if (name != null) {
            targets.add(name);
        }
        return option;
    }

    private <T> ListDraw findStored(List<? extends T> options, Function<? super T, ? extends @Nullable String> nameOf) {
        Value wanted = nextStored().value();
        List<Value> offered = new ArrayList<>();
        int index = -1;
        for (T option : options) {
            if (index >= 0 && !ListDraw.isOffered(offered.size())) {
                break;
            }
            String name = nameOf.apply(option);
            if (index >= 0 && name == null) {
                break;
            }
            Value value = valueOf(option, name);
            index = index < 0 && value.equals(wanted) ? offered.size() : index;
            offered.add(value);
        }
        assume(index >= 0);
        return new ListDraw(offered, index);
    }

    private Value valueOf(Object option, @Nullable String name) {
        return name == null ? run.arguments().encode(option) : new Value.Scalar(name);
    }

    @Override
    public Host host() {
        return host(host -> true);
    }

    @Override
    public Host host(Predicate<? super Host> suitable) {
        List<Host> hosts = new ArrayList<>();
        for (Host host : run.world().hosts()) {
            if (host.isUp() && mayStrike(host) && suitable.test(host)) {
                hosts.add(host);
            }
        }
        return pickBy(hosts, Host::name);
    }

    @Override
    public boolean mayStrike(Host host) {
        return !run.isRetired(host) && source.mayStrike(host.name());
    }

    @Override
    public int between(int min, int max) {
        assume(min <= max);
        StepDraws draws = draws();
        int value = draws == null ? storedAs(Integer.class, "a whole number") : (int) draws.number(min, max);
        assume(min <= value && value <= max);
        keep(new RangeDraw(min, max, value, false).argument(), value, null);
        return value;
    }

    @Override
    public Duration duration(Duration min, Duration max) {
        long least = Times.nanos(min, "The shortest span");
        long most = Times.nanos(max, "The longest span");
        if (least > most) {
            throw new IllegalArgumentException("Cannot draw a span from " + min + " to " + max);
        }
        StepDraws draws = draws();
        long nanos = draws == null ? storedSpan() : draws.span(least, Math.max(least, Math.min(most, longestSpan)));
        assume(least <= nanos && nanos <= most);
        Duration span = Duration.ofNanos(nanos);
        keep(new RangeDraw(least, most, nanos, true).argument(), span, labels == null ? null : Times.exact(nanos));
        return span;
    }

    @Override
    @SuppressWarnings("unchecked") // a stored value of another type is caught in fire()
    public <T> T draw(Arbitrary<T> values) {
        StepDraws draws = draws();
        ArbitraryDraws jqwik = run.attachment(
                ArbitraryDraws.class,
                () -> new ArbitraryDraws(run.arguments(), run.settings().stuckAfter()));
        if (draws != null) {
            ArbitraryDraws.Drawn<T> drawn = orDrop(() -> jqwik.draw(values, draws.seed()));
            keep(drawn.argument(), drawn.value(), null);
            return drawn.value();
        }
        Argument argument = orDrop(() -> jqwik.replay(values, nextStored()));
        Object value = run.arguments().decode(argument.value());
        if (value == null) {
            throw new Dropped();
        }
        decodedTypes.add(value.getClass());
        keep(argument, value, null);
        return (T) value;
    }

    @Override
    public void assume(boolean condition) {
        if (!condition) {
            throw new Dropped();
        }
    }

    @Override
    public void describe(String text) {
        description = text;
        show();
    }

    /** Puts the step in the trace, once. Called as soon as its draws are done, it comes before its effects there. */
    void show() {
        if (!shown && labels != null) {
            shown = true;
            run.world().trace().note(null, "step", null, null, description(), new StepNote(source.name()));
        }
    }

    @Override
    public void undoAfter(Duration span, Runnable undo) {
        long nanos = Times.nanos(span, "The length of a fault");
        length = Math.max(length, nanos);
        Runnable undoing = caller.undoing(undo);
        run.ending().undoAfter(nanos, () -> {
            Assumptions.heldIn(undoing);
            run.world().moments().announce("end of " + source.name(), "");
        });
    }

    /** Reports show a {@code name} in the value's place, without quotes. */
    private void keep(Argument argument, Object live, @Nullable String name) {
        arguments.add(argument);
        if (labels != null) {
            labels.add(name == null ? label(live) : name);
        }
    }

    private String label(Object live) {
        if (live instanceof String text) {
            return PlanSource.quote(text);
        }
        return live instanceof byte[] bytes
                ? Arrays.toString(bytes)
                : Objects.requireNonNullElseGet(run.arguments().nameOf(live), live::toString);
    }

    private Argument nextStored() {
        if (arguments.size() == stored.size()) {
            throw wrongCount("more");
        }
        return stored.get(arguments.size());
    }

    private <T> T storedAs(Class<T> type, String wanted) {
        if (nextStored().value() instanceof Value.Scalar scalar && type.isInstance(scalar.value())) {
            return type.cast(scalar.value());
        }
        throw new PlanMismatch(
                "argument " + (arguments.size() + 1) + " of \"" + source.name() + "\" should be " + wanted);
    }

    private long storedSpan() {
        try {
            return Times.parse(storedAs(String.class, "a span such as \"250ms\""));
        } catch (IllegalArgumentException e) {
            throw new PlanMismatch("in \"" + source.name() + "\", " + e.getMessage(), e);
        }
    }

    private PlanMismatch wrongCount(String difference) {
        return new PlanMismatch(
                "\"" + source.name() + "\" now takes " + difference + " arguments than the plan's " + stored.size());
    }
}
