package dev.replicheck.runtime.internal.authority;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.CallHistory.CallsSeen;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.Caller;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How far each caller's reliable calls to one entity have been handled, and with what answers. It travels with the entity.
 *
 * <p>An answer is kept until a later call shows that its caller has it. A caller that leaves too many unconfirmed has to
 * wait. If all callers together do, the answers of those that have been silent longest are dropped.
 */
public final class CallTable {
    // Far longer than a call can be on its way: a caller gives up after 30 seconds.
    private static final long KEEP_NANOS = Duration.ofMinutes(10).toNanos();
    private static final int MAX_BYTES_PER_CALLER = 512 << 10;
    private static final int MAX_BYTES = 4 << 20;

    /** Where a reliable call stands. */
    public enum Standing {
        /** An earlier call of its caller's has yet to arrive, or to have its answer confirmed. */
        EARLY,
        /** It is the next one to be handled. */
        DUE,
        /** It has been handled, or passed over after its caller gave up on it. */
        PAST
    }

    private final class Row {
        final TreeMap<Long, Answer> answers = new TreeMap<>();
        long last;
        long heardAt;
        int bytes;

        void keep(long number, Answer answer) {
            answers.put(number, answer);
            weigh(answer.weight());
        }

        void forgetBefore(long number) {
            while (!answers.isEmpty() && answers.firstKey() < number) {
                weigh(-answers.pollFirstEntry().getValue().weight());
            }
        }

        void forgetAll() {
            answers.clear();
            weigh(-bytes);
        }

        private void weigh(int change) {
            bytes += change;
            totalBytes += change;
        }
    }

    // The longest silent come first.
    private final Map<Caller, Row> rows = new LinkedHashMap<>();
    private int totalBytes;

    /** Drops the answers that a call confirms, and says where it stands. */
    public Standing receive(Call call) {
        Row row = rows.get(call.caller());
        if (row == null) {
            return call.after() > 0 ? Standing.EARLY : Standing.DUE;
        }
        row.forgetBefore(call.oldest());
        if (call.number() <= row.last) {
            return Standing.PAST;
        }
        // A worker that repeats another's call cannot confirm answers, so it would wait in vain.
        boolean mustConfirm = row.bytes > MAX_BYTES_PER_CALLER && (call.caller().player() || call.oldest() > 0);
        return call.after() > row.last || mustConfirm ? Standing.EARLY : Standing.DUE;
    }

    /** Returns what a call that is past was answered, if that is still known. */
    public Answer answerTo(Call call) {
        Row row = rows.get(call.caller());
        return row == null ? Answer.LOST : row.answers.getOrDefault(call.number(), Answer.LOST);
    }

    /** Makes a due call past. Its handler may make further calls, so this comes before it runs. */
    public void begin(Call call, long now) {
        Row row = rows.remove(call.caller());
        if (row == null) {
            row = new Row();
            expire(now);
        }
        row.last = call.number();
        row.heardAt = now;
        rows.put(call.caller(), row);
    }

    public void finish(Call call, Answer answer) {
        requireNonNull(rows.get(call.caller())).keep(call.number(), answer);
        if (totalBytes > MAX_BYTES) {
            for (Iterator<Row> silentFirst = rows.values().iterator(); totalBytes > MAX_BYTES; ) {
                silentFirst.next().forgetAll();
            }
        }
    }

    List<CallsSeen> pack(long now) {
        expire(now);
        List<CallsSeen> packed = new ArrayList<>();
        rows.forEach((caller, row) -> {
            List<Answer.Numbered> answers = new ArrayList<>();
            row.answers.forEach((number, answer) -> answers.add(new Answer.Numbered(number, answer)));
            packed.add(new CallsSeen(caller, row.last, answers, now - row.heardAt));
        });
        return packed;
    }

    void inherit(List<CallsSeen> packed, long now) {
        for (CallsSeen seen : packed) {
            Row row = new Row();
            row.last = seen.last();
            row.heardAt = now - seen.silentNanos();
            seen.answers().forEach(kept -> row.keep(kept.number(), kept.answer()));
            rows.put(seen.caller(), row);
        }
    }

    private void expire(long now) {
        for (Iterator<Row> silentFirst = rows.values().iterator(); silentFirst.hasNext(); ) {
            Row row = silentFirst.next();
            if (now - row.heardAt <= KEEP_NANOS) {
                return;
            }
            row.forgetAll();
            silentFirst.remove();
        }
    }
}
