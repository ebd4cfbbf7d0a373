package dev.replicheck.testkit.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Writes a plan as the Java statement that replays it. */
public final class PlanSource {
    private static final String REPLAY = "dev.replicheck.testkit.Replay";

    private PlanSource() {}

    public static String of(Plan plan) {
        StringBuilder source = new StringBuilder("sim.replay(" + quote(Seeds.format(plan.seed())) + ")");
        source.append(plan.jdk() == 0 ? "" : ".onJdk(" + plan.jdk() + ")");
        source.append(plan.isCalm() ? ".calm()" : "");
        plan.shape().forEach((name, value) -> source.append(".choose(" + quote(name) + ", " + value + ")"));
        plan.noiseByStream().forEach((stream, windows) -> {
            source.append("\n    .noise(").append(quote(stream));
            windows.forEach(window -> source.append(", ").append(window));
            source.append(')');
        });
        List<Repetition> lines = Repetition.of(plan.steps());
        int last = Math.max(
                plan.ends().isEmpty() ? 0 : plan.ends().lastKey(),
                plan.steps().stream().mapToInt(PlannedStep::exploration).max().orElse(0));
        for (int exploration = 0; exploration <= last; exploration++) {
            source.append(exploration == 0 ? "" : "\n    .nextExploration()");
            for (Repetition line : lines) {
                source.append(line.first().exploration() == exploration ? "\n    " + steps(line) : "");
            }
            Long end = plan.ends().get(exploration);
            source.append(end == null ? "" : "\n    .endAt(" + quote(Times.exact(end)) + ")");
        }
        return source.append(';').toString();
    }

    private static String steps(Repetition line) {
        PlannedStep step = line.first();
        StringBuilder source = new StringBuilder(trigger(step.trigger()) + ".step(" + quote(step.name()));
        step.arguments().forEach(argument -> source.append(", ").append(literal(argument.value())));
        if (line.count() > 1) {
            source.append(").times(").append(line.count()).append(", ").append(quote(Times.exact(line.gap())));
            line.increments().forEach(increment -> source.append(", ").append(increment));
        }
        return source.append(')').toString();
    }

    private static String trigger(Trigger trigger) {
        Trigger.Moment moment = trigger.moment();
        String after = quote(Times.exact(trigger.after()));
        if (moment == null) {
            return ".at(" + after + ")";
        }
        return ".at(" + quote(moment.kind()) + ", " + quote(moment.subject()) + ", " + moment.occurrence() + ")"
                + (trigger.after() == 0 ? "" : ".countingFrom(" + after + ")")
                + (moment.offset() == 0 ? "" : ".plus(" + quote(Times.exact(moment.offset())) + ")");
    }

    private static String literal(Value value) {
        if (value instanceof Value.Scalar scalar) {
            return requireNonNull(ScalarType.of(scalar.value()))
                    .literal
                    .apply(scalar.value().toString());
        }
        if (value instanceof Value.Bytes bytes) {
            return "java.util.HexFormat.of().parseHex(" + quote(bytes.hex()) + ")";
        }
        if (value instanceof Value.Constant constant) {
            return StoredTypes.sourceName(constant.type()) + "." + constant.name();
        }
        if (value instanceof Value.Compound compound && needsTheRun(compound)) {
            return compound.components().stream()
                    .map(PlanSource::literal)
                    .collect(Collectors.joining(", ", REPLAY + ".record(" + quote(compound.type()) + ", ", ")"));
        }
        if (value instanceof Value.Compound compound) {
            return "new " + StoredTypes.sourceName(compound.type()) + literals(compound.components());
        }
        if (value instanceof Value.Named named) {
            return REPLAY + ".named(" + quote(named.kind()) + ", " + quote(named.name()) + ")";
        }
        if (value instanceof Value.Encoded encoded) {
            return REPLAY + ".encoded(" + quote(encoded.type()) + ", " + quote(encoded.hex()) + ")";
        }
        return "java.util.List.of" + literals(((Value.Sequence) value).elements());
    }

    /** Whether the value cannot be constructed before the run has begun. */
    private static boolean needsTheRun(Value value) {
        if (value instanceof Value.Compound compound) {
            return compound.components().stream().anyMatch(PlanSource::needsTheRun);
        }
        if (value instanceof Value.Sequence sequence) {
            return sequence.elements().stream().anyMatch(PlanSource::needsTheRun);
        }
        return value instanceof Value.Named || value instanceof Value.Encoded;
    }

    private static String literals(List<Value> values) {
        return values.stream().map(PlanSource::literal).collect(Collectors.joining(", ", "(", ")"));
    }

    /** The text as a Java string literal, in ASCII so that it survives any console. */
    public static String quote(String text) {
        return '"' + escape(text, '"') + '"';
    }

    static String escape(String text, char quote) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == quote || c == '\\') {
                escaped.append('\\').append(c);
            } else if (c == '\n' || c == '\r') {
                escaped.append(c == '\n' ? "\\n" : "\\r");
            } else if (c < ' ' || c > '~') {
                escaped.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }
}
