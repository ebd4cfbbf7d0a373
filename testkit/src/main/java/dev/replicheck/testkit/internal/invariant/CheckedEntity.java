package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.CONVERGENCE;
import static dev.replicheck.testkit.check.Invariant.NO_LOST_WRITES;
import static dev.replicheck.testkit.check.Invariant.SINGLE_WRITER;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.recording.Dispute;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One entity under watch: its copies, and the models that the invariants keep of it. */
public final class CheckedEntity {
    public final Convergence convergence = new Convergence(this);
    final RunChecks checks;
    final Map<String, Copy> copies = new LinkedHashMap<>();
    final Publications publications = new Publications(this);
    final LooseValues looseValues = new LooseValues(this);
    final SingleWriter singleWriter = new SingleWriter(this);
    final NoLostWrites noLostWrites = new NoLostWrites(this);

    /** The copies that believe that they can write. */
    final List<Copy> writers = new ArrayList<>(2);

    /** Null unless the run is recorded. */
    final @Nullable CopyNarrator narrator;

    /** Null outside a guided search. */
    final StateGauges.@Nullable OfEntity gauges;

    /** The audiences of the highest version published. */
    Audiences audiences = Audiences.EVERYONE;

    boolean isInDoubt;

    /** Whether it is a map of a user's own layer, and no entity of a cluster. */
    boolean isObserved;

    /** Whether it is right that no node holds it, though it is saved. */
    BooleanSupplier isShelved = () -> false;

    private final String name;
    private @Nullable Version newest;
    private boolean ended;
    private boolean unloaded;
    private boolean isForgotten;

    CheckedEntity(RunChecks checks, String name) {
        this.checks = checks;
        this.name = name;
        narrator = checks.world.trace().isRecording() ? new CopyNarrator(checks.world.trace(), this) : null;
        gauges = checks.run.gauges().isOn() ? checks.gauges.new OfEntity(name) : null;
    }

    public String name() {
        return name;
    }

    /** The copies, oldest first, to be read only. */
    public Collection<Copy> copies() {
        return copies.values();
    }

    /** The copy that can write. If several believe that they can, the one with the highest epoch. */
    public @Nullable Copy authority() {
        Copy best = null;
        for (int i = writers.size() - 1; i >= 0; i--) {
            Copy copy = writers.get(i);
            if (best == null || !requireNonNull(copy.version).isBefore(requireNonNull(best.version))) {
                best = copy;
            }
        }
        return best;
    }

    /** The highest version published. */
    public @Nullable Version newest() {
        return newest;
    }

    /** The last version that changed one of these fields, or null. */
    public @Nullable Version lastChangeOf(Predicate<StateField> counts) {
        Version last = null;
        for (StateTable.Cell cell : publications.changedAt.cells) {
            if (cell != null
                    && cell.value instanceof Version changed
                    && counts.test(cell.key.field)
                    && (last == null || last.isBefore(changed))) {
                last = changed;
            }
        }
        return last;
    }

    /** Whether it was despawned or unloaded on purpose. */
    public boolean hasEnded() {
        return ended;
    }

    /** Starts an empty copy on a node, in place of any that the node had. */
    public Copy newCopy(String node, KnownFields declared, Copy.Source source) {
        Copy old = copies.get(node);
        if (old != null) {
            old.dropped("to start afresh");
        }
        Copy copy = new Copy(this, node, declared, source);
        copies.put(node, copy);
        touch();
        return copy;
    }

    /** Says when it may stay in the store without coming back, as when no build that runs has a place for it. */
    public void shelvedWhile(BooleanSupplier condition) {
        isShelved = condition;
    }

    /** The arbiter gave a node an epoch, which the node may not know yet. */
    public void granted(String node, long epoch) {
        singleWriter.granted(node, epoch);
        noLostWrites.granted(node);
    }

    public void saved(String node, Version version) {
        noteSave(node, "got the store to hold", version);
        noLostWrites.saved(version);
        touch();
    }

    /** A node crashed or had its lease revoked, whether or not it holds a copy. */
    public void failed(String node) {
        noLostWrites.failed(node);
        touch();
    }

    /** The entity was despawned on purpose, so its copies are to go. */
    public void end() {
        ended = true;
        unloaded = false;
        if (gauges != null) {
            gauges.ended();
        }
        touch();
    }

    /** The entity was taken out of the world with all its state saved, so its copies are to go. */
    public void unload() {
        end();
        unloaded = true;
    }

    public boolean isUnloaded() {
        return ended && unloaded;
    }

    /** Stops checking it, and frees its name. */
    public void forget() {
        checks.entities.remove(name, this);
        isForgotten = true;
    }

    /** Tells the reader of a failure's report of something that broke no invariant. */
    public void remark(String node, String text) {
        checks.world.trace().remark(node, name, text);
    }

    /** Whether remarks are kept in this run, and so worth working out. */
    public boolean isRecording() {
        return narrator != null;
    }

    /** Latches a violation that concerns some keys on one node. */
    public void report(Invariant invariant, String node, List<Change> about, String problem) {
        if (!isForgotten && checks.wouldFail(invariant)) {
            checks.report(invariant, tell(problem, List.of(node), about));
        }
    }

    /** Latches a violation if there are differences, which it lists after the problem with these linking words. */
    public void reportAny(Invariant invariant, String node, List<Change> differences, String problem, String link) {
        if (!differences.isEmpty()) {
            report(invariant, node, differences, problem + ":" + Change.lines(differences, "  ", link));
        }
    }

    /** Returns the problem. A failure that quotes it gets the story of these keys on these nodes told. */
    public String tell(String problem, List<String> nodes, List<Change> about) {
        List<String> keys = about.stream()
                .map(it -> it.key().toString())
                .distinct()
                .sorted()
                .toList();
        new Dispute(name, keys, nodes).noteIn(checks.world.trace(), problem);
        return problem;
    }

    /** What an enabled invariant still waits for, or null. Causes come before effects. */
    RunChecks.@Nullable Unsettled unsettled() {
        if (isChecked(SINGLE_WRITER) && !singleWriter.holds()) {
            return new RunChecks.Unsettled(SINGLE_WRITER, singleWriter::explain);
        } else if (isChecked(NO_LOST_WRITES) && !noLostWrites.holds()) {
            return new RunChecks.Unsettled(NO_LOST_WRITES, noLostWrites::explain);
        }
        return isChecked(CONVERGENCE) && !convergence.holds()
                ? new RunChecks.Unsettled(CONVERGENCE, convergence::explain)
                : null;
    }

    void noteSave(String node, String what, Version version) {
        if (narrator != null) {
            checks.world.trace().note(node, "save", name, null, what + " " + name + " " + version, null);
        }
    }

    /** Has it looked at again when the run next waits to settle. */
    void touch() {
        if (!isInDoubt) {
            isInDoubt = true;
            checks.inDoubt.add(this);
        }
    }

    /** A despawned entity can come back, but only on a new line. */
    void gained(Version version) {
        ended &= newest != null && version.line() <= newest.line();
    }

    void published(Version version, Audiences shownTo) {
        touch();
        checks.activity++;
        if (newest == null || !version.isBefore(newest)) {
            newest = version;
            audiences = shownTo;
        }
    }

    private boolean isChecked(Invariant invariant) {
        return !isForgotten && !checks.run.isIgnored(invariant);
    }
}
