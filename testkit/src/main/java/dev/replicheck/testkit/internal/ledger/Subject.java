package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.Dispute;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One entity under watch: its copies and its checkers. */
public final class Subject {
    private static final int MOST_KEYS_SHOWN = 8;

    private final Ledger ledger;
    private final String name;
    private final Layout layout;
    private final CopyNarrator narrator;
    private final Map<String, Copy> copies = new LinkedHashMap<>();
    private Checker[] checkers = {};
    private final Publications publications = new Publications(this);
    private Audiences audiences = Audiences.EVERYONE;
    private @Nullable Version newest;
    private boolean ended;

    /** Whether the ledger has it among those that changed in this event, and since they were last found settled. */
    boolean inEvent;

    boolean inDoubt;

    Subject(Ledger ledger, String name, Layout layout) {
        this.ledger = ledger;
        this.name = name;
        this.layout = layout;
        this.narrator = new CopyNarrator(ledger.trace(), this);
    }

    public String name() {
        return name;
    }

    public Layout layout() {
        return layout;
    }

    public Publications publications() {
        return publications;
    }

    /** The copies, oldest first. */
    public Collection<Copy> copies() {
        return Collections.unmodifiableCollection(copies.values());
    }

    public @Nullable Copy copyOn(String node) {
        return copies.get(node);
    }

    /** The copy that can write. If several believe that they can, the one with the highest epoch. */
    public @Nullable Copy authority() {
        Copy best = null;
        Version highest = null;
        for (Copy copy : copies.values()) {
            Version version = copy.version();
            if (copy.isAuthority() && version != null && (highest == null || highest.isBefore(version))) {
                best = copy;
                highest = version;
            }
        }
        return best;
    }

    /** The highest version published. */
    public @Nullable Version newest() {
        return newest;
    }

    /** The audiences of the highest version published. */
    public Audiences audiences() {
        return audiences;
    }

    /** Whether it was despawned on purpose. */
    public boolean hasEnded() {
        return ended;
    }

    /** Starts an empty copy on a node, in place of any that the node had. */
    public Copy newCopy(String node, Supplier<Map<?, ?>> liveContents) {
        Copy old = copies.get(node);
        if (old != null) {
            old.dropped("to start afresh");
        }
        Copy copy = new Copy(this, node, liveContents);
        copies.put(node, copy);
        touch();
        return copy;
    }

    public void granted(String node, long epoch) {
        for (Checker checker : touch()) {
            checker.granted(node, epoch);
        }
    }

    public void saved(String node, Version version) {
        narrator.remark(node, "save", "got the store to hold", version);
        for (Checker checker : touch()) {
            checker.saved(version);
        }
    }

    /** A node crashed or had its lease revoked. */
    public void failed(String node) {
        for (Checker checker : touch()) {
            checker.failed(node);
        }
    }

    /** The entity was despawned on purpose, so its copies are to go. */
    public void end() {
        ended = true;
        touch();
    }

    /** Tells the reader of a failure's report of something that broke no invariant. */
    public void remark(String node, String text) {
        ledger.trace().remark(node, name, text);
    }

    /** Whether remarks are kept in this run, and so worth working out. */
    public boolean isRecording() {
        return ledger.trace().isRecording();
    }

    /** Latches a violation that concerns some keys on one node. */
    public void report(Invariant invariant, String node, List<Change> about, String problem) {
        ledger.report(new Breach(invariant, problem, dispute(List.of(node), about)));
    }

    /** Latches a violation if there are differences, which it lists after the problem as {@link #lines} does. */
    public void reportAny(Invariant invariant, String node, List<Change> differences, String problem, String link) {
        if (!differences.isEmpty()) {
            report(invariant, node, differences, problem + ":" + lines(differences, "  ", link));
        }
    }

    /** What an enabled invariant still waits for, or null. */
    public Checker.@Nullable Unsettled unsettled() {
        for (Checker checker : checkers) {
            Checker.Unsettled unsettled = checker.unsettled();
            if (unsettled != null && ledger.isEnabled(unsettled.invariant())) {
                return unsettled;
            }
        }
        return null;
    }

    public Dispute dispute(List<String> nodes, List<Change> about) {
        return new Dispute(
                name,
                about.stream()
                        .map(change -> layout.keyText(change.key()))
                        .distinct()
                        .sorted()
                        .toList(),
                nodes);
    }

    /** A value as people read it, where null is "absent". */
    public String text(Object key, @Nullable Object value) {
        return value == null ? "absent" : layout.valueText(key, value);
    }

    /** A line for each key, such as "slots[3] is 5 but should be 6", where the link is "should be". */
    public String lines(List<Change> differences, String indent, String link) {
        String text = differences.stream()
                .map(it -> "\n" + indent + layout.keyText(it.key()) + " is " + text(it.key(), it.from()) + " but "
                        + link + " " + text(it.key(), it.to()))
                .sorted()
                .limit(MOST_KEYS_SHOWN)
                .collect(Collectors.joining());
        int more = differences.size() - MOST_KEYS_SHOWN;
        return more > 0 ? text + "\n" + indent + "and " + more + " more keys" : text;
    }

    void checkWith(List<Checker> chosen) {
        checkers = chosen.toArray(Checker[]::new);
    }

    Checker[] checkers() {
        return checkers;
    }

    /** Marks it as changed, and returns the checkers to tell. */
    Checker[] touch() {
        if (!inEvent || !inDoubt) {
            ledger.touched(this);
        }
        return checkers;
    }

    CopyNarrator narrator() {
        return narrator;
    }

    /** A despawned entity can come back, but only on a new line. */
    void gained(Version version) {
        ended &= newest != null && version.line() <= newest.line();
    }

    void wrote(Copy copy, Object key) {
        ledger.noteActivity();
        publications.wrote(copy, key);
    }

    void published(Version version, Audiences shownTo) {
        ledger.noteActivity();
        if (newest == null || !version.isBefore(newest)) {
            newest = version;
            audiences = shownTo;
        }
    }

    void remove(Copy copy) {
        copies.remove(copy.node());
        publications.replaced(copy);
        for (Checker checker : touch()) {
            checker.dropped(copy);
        }
    }
}
