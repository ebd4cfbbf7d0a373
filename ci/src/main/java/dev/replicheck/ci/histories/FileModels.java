package dev.replicheck.ci.histories;

import static java.util.stream.Collectors.toCollection;

import dev.replicheck.ci.histories.HistoryFile.Malformed;
import dev.replicheck.ci.histories.HistoryFile.Row;
import dev.replicheck.testkit.history.Effect;
import dev.replicheck.testkit.history.Model;
import dev.replicheck.testkit.history.RegisterOp;
import dev.replicheck.testkit.internal.history.Answer;
import dev.replicheck.testkit.internal.history.HistoryEntry;
import dev.replicheck.testkit.internal.history.HistoryVerdict;
import dev.replicheck.testkit.internal.history.Linearizability;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The two systems that files describe, and what their rows mean. */
final class FileModels {
    private record TextOp(String name, String key, String text) {}

    private FileModels() {}

    /** One register of whole numbers, which starts as {@code nil}. */
    static HistoryVerdict<?> register(List<Row> rows) {
        String key = rows.get(0).key();
        return new Linearizability<>(Model.<Long>register(null), Linearizability.DEFAULT_STEPS)
                .check(rows.stream().map(row -> registerEntry(row, key)).toList());
    }

    /** A text for each key, which starts empty. */
    static HistoryVerdict<?> texts(List<Row> rows) {
        NavigableSet<String> answers = rows.stream().map(Row::result).collect(toCollection(TreeSet::new));
        Model<Optional<String>, TextOp> model = Model.of(Optional.of(""), (held, op) -> apply(held, op, answers));
        return new Linearizability<>(model.splitBy(TextOp::key), Linearizability.DEFAULT_STEPS)
                .check(rows.stream().map(FileModels::textEntry).toList());
    }

    /**
     * A text that begins no recorded answer can never be read, whatever is appended to it. All such texts are one state,
     * the empty {@code Optional}, which spares the search every wrong order of the appends that overlap.
     */
    private static Effect<Optional<String>> apply(Optional<String> held, TextOp op, NavigableSet<String> answers) {
        if (op.name().equals("get")) {
            return new Effect<>(held, held.orElse(null));
        }
        Optional<String> next = op.name().equals("put") ? Optional.of(op.text()) : held.map(it -> it + op.text());
        return new Effect<>(next.filter(text -> {
            String nearest = answers.ceiling(text);
            return nearest != null && nearest.startsWith(text);
        }));
    }

    private static HistoryEntry<RegisterOp<Long>> registerEntry(Row row, String key) {
        if (!row.key().equals(key)) {
            throw new Malformed(row.line(), "there is one register, \"" + key + "\", and no \"" + row.key() + "\"");
        }
        return switch (row.operation()) {
            case "read" -> entry(row, RegisterOp.read(), row.isUnknown() ? null : Answer.of(value(row, row.result())));
            case "write" -> unanswered(row, RegisterOp.write(value(row, row.argument())));
            case "cas" -> {
                String[] values = row.argument().strip().split(" +", -1);
                if (values.length != 2) {
                    throw new Malformed(row.line(), "cas takes two values, but has \"" + row.argument() + "\"");
                }
                RegisterOp<Long> cas = RegisterOp.compareAndSet(value(row, values[0]), value(row, values[1]));
                yield entry(row, cas, row.isUnknown() ? null : Answer.of(succeeded(row)));
            }
            default -> throw noSuchOperation(row, "read, write or cas");
        };
    }

    private static HistoryEntry<TextOp> textEntry(Row row) {
        TextOp operation = new TextOp(row.operation(), row.key(), row.argument());
        return switch (row.operation()) {
            case "get" -> entry(row, operation, row.isUnknown() ? null : Answer.of(row.result()));
            case "put", "append" -> unanswered(row, operation);
            default -> throw noSuchOperation(row, "get, put or append");
        };
    }

    private static <O> HistoryEntry<O> unanswered(Row row, O operation) {
        if (!row.isUnknown() && !row.result().isBlank()) {
            throw new Malformed(
                    row.line(), row.operation() + " has no result, but here it has \"" + row.result() + "\"");
        }
        return entry(row, operation, null);
    }

    private static <O> HistoryEntry<O> entry(Row row, O operation, @Nullable Answer answer) {
        return new HistoryEntry<>(row.client(), operation, row.called(), row.returned(), answer);
    }

    private static @Nullable Long value(Row row, String cell) {
        String text = cell.strip();
        if (text.equalsIgnoreCase("nil")) {
            return null;
        }
        if (!text.matches("-?\\d{1,18}")) {
            throw new Malformed(row.line(), "a value must be a whole number or nil, but is \"" + text + "\"");
        }
        return Long.valueOf(text);
    }

    private static boolean succeeded(Row row) {
        return switch (row.result().strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new Malformed(row.line(), "cas answers true, false or ?, not \"" + row.result() + "\"");
        };
    }

    private static Malformed noSuchOperation(Row row, String known) {
        return new Malformed(row.line(), "the operation must be " + known + ", but is \"" + row.operation() + "\"");
    }
}
