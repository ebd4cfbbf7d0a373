package dev.replicheck.testkit.internal.probe;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.invariant.NoLeaks;
import dev.replicheck.testkit.internal.invariant.StateInvariants;
import dev.replicheck.testkit.internal.ledger.Breach;
import dev.replicheck.testkit.internal.ledger.Copy;
import dev.replicheck.testkit.internal.ledger.Finding;
import dev.replicheck.testkit.internal.ledger.Ledger;
import dev.replicheck.testkit.internal.run.Run;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Watches one cluster: it gives each boot of a node its probe, and says how copies differ. Nodes go by host name. */
public final class ClusterWatch {
    private final Run run;
    private final Ledger ledger;
    private final Interest interest;
    private final Agenda agenda;
    private final Loans loans;
    private final Leases leases = new Leases();
    private final Entities entities = new Entities(this);
    private final Map<String, NodeWatch> nodes = new LinkedHashMap<>();
    private @Nullable EntityWatch straggler;
    private int recentlyGone;
    private boolean disturbed;
    private boolean rpcsMayBeUnderWay;
    private BiConsumer<String, CopyView> copyListener = (node, copy) -> {};

    /** A watch that also announces its nodes' moments to the run. */
    public ClusterWatch(Run run, Duration tick, Interest interest) {
        this.run = run;
        this.ledger = StateInvariants.ledgerOf(run);
        this.interest = interest;
        this.agenda = new Agenda(ledger.world(), tick.toNanos());
        this.loans = new Loans(agenda);
        ledger.world().trace().addDescriber(new WireDescriber(entities)::describe);
    }

    /** The probe for a new boot of a worker, a gateway or the coordinator. */
    public Probe server(String node) {
        return boot(new NodeWatch(this, node, null, Wire.PROTOCOL));
    }

    /** As {@link #server}, where being turned away for good is no failure. */
    public Probe serverThatMayBeRefused(String node) {
        NodeWatch watch = new NodeWatch(this, node, null, Wire.PROTOCOL);
        watch.mayBeRefused = true;
        return boot(watch);
    }

    /** The probe for a new boot of a client. */
    public Probe client(String node, String player, int protocol) {
        return boot(new NodeWatch(this, node, player, protocol));
    }

    /** Sets who hears of each new copy and of its node, before any hook of the copy runs. */
    public void onCopy(BiConsumer<String, CopyView> listener) {
        copyListener = listener;
    }

    /** Ends this watch's part in the run, once every node is down, so that another can take its place. */
    public void forgetAll() {
        entities.all().forEach(entity -> ledger.forget(entity.subject));
    }

    void copyCreated(String node, CopyView copy) {
        copyListener.accept(node, copy);
    }

    /** A running worker was told to drain, which may lose nothing; or else to stop, which loses what is not saved. */
    public void leaving(String node, boolean byDrain) {
        requireNonNull(nodes.get(node)).draining = byDrain;
    }

    /** A node lost all its memory. Does nothing if it is not up. */
    public void crashed(String node) {
        NodeWatch watch = remove(node, "in a crash");
        if (watch != null && watch.player() == null) {
            disturbed();
        }
    }

    /** A node has left or stopped, with this many timers still set. Does nothing if it is not up. */
    public void stopped(String node, int timers) {
        if (remove(node, "on stopping") != null) {
            NoLeaks.checkStopped(ledger, node, timers);
        }
    }

    /** A node's copy of an entity, if it has one. */
    public @Nullable CopyView viewOn(String node, EntityId id) {
        NodeWatch watch = nodes.get(node);
        CopyWatch copy = watch == null ? null : watch.copyOf(id);
        return copy == null ? null : copy.view;
    }

    /**
     * Whether every copy of every entity equals its authority, and is where it should be. A "no" is cheap to repeat; a
     * "yes" looks at all entities on all nodes. It does not depend on which invariants are on.
     */
    public boolean hasConverged() {
        if (unsettled() != null) {
            return false;
        }
        if (straggler == null || hasConverged(straggler)) {
            straggler = entities.all().stream()
                    .filter(it -> !hasConverged(it))
                    .findFirst()
                    .orElse(null);
        }
        rpcsMayBeUnderWay &= straggler != null;
        return straggler == null;
    }

    /** How the copies of some entity differ, or null if {@link #hasConverged}. */
    public @Nullable String divergence() {
        Finding finding = unsettled();
        if (finding != null) {
            return ledger.explain(finding.explanation().get());
        }
        return hasConverged() || straggler == null ? null : divergence(straggler.id);
    }

    /** How the copies of an entity differ, key by key, or null. A failure that quotes it gets its story told. */
    public @Nullable String divergence(EntityId id) {
        EntityWatch entity = entities.find(id);
        if (entity == null) {
            return null;
        }
        if (!entity.convergence.holds()) {
            return ledger.explain(entity.convergence.explain());
        }
        String node = misplaced(entity);
        if (node == null) {
            return null;
        }
        String problem = entity.subject.copyOn(node) == null
                ? node + " should hold " + entity.subject.name() + ", and has no copy"
                : node + " still holds " + entity.subject.name() + ", which is out of its interest";
        return ledger.explain(
                new Breach(Invariant.CONVERGENCE, problem, entity.subject.dispute(List.of(node), List.of())));
    }

    /** Makes the last checks of a node that is up, with its census, once the healed cluster has settled. */
    public void settled(String node, Map<String, Integer> census) {
        NodeWatch watch = nodes.get(node);
        if (watch == null) {
            return;
        }
        for (CopyWatch copy : watch.copies()) {
            if (ledger.isEnabled(Invariant.NO_SILENT_CHANGES)) {
                Loans.inspectAll(copy);
            }
            if (!rpcsMayBeUnderWay) {
                copy.settled();
            }
        }
        NoLeaks.checkSettled(ledger, node, census, entities.all().size(), (long) nodes.size() + recentlyGone);
    }

    Ledger ledger() {
        return ledger;
    }

    Agenda agenda() {
        return agenda;
    }

    Loans loans() {
        return loans;
    }

    Leases leases() {
        return leases;
    }

    Entities entities() {
        return entities;
    }

    @Nullable
    NodeWatch node(String name) {
        return nodes.get(name);
    }

    /** Something happened after which a receiver may be resynced, and miss RPCs. */
    void disturbed() {
        disturbed = true;
    }

    /** An authority sent an RPC, so none can be called lost before the cluster has been found converged again. */
    void rpcSent() {
        rpcsMayBeUnderWay = true;
    }

    boolean wasDisturbed() {
        return disturbed;
    }

    boolean isRecording() {
        return ledger.world().trace().isRecording();
    }

    void note(String node, String kind, @Nullable EntityWatch entity, String text, @Nullable String detail) {
        ledger.world().trace().note(node, kind, entity == null ? null : entity.subject.name(), null, text, detail);
    }

    private Probe boot(NodeWatch watch) {
        if (run.areCheckersDetached()) {
            return Probe.NONE;
        }
        crashed(watch.name());
        nodes.put(watch.name(), watch);
        return watch;
    }

    private @Nullable NodeWatch remove(String node, String why) {
        NodeWatch watch = nodes.remove(node);
        if (watch == null) {
            return null;
        }
        watch.copies().forEach(copy -> copy.drop(why));
        if (watch.isWorker()) {
            ledger.failed(node);
        }
        recentlyGone++;
        var callers = watch.callers();
        agenda.onceForgotten(() -> {
            recentlyGone--;
            callers.forEach(caller -> entities.all().forEach(entity -> entity.calls.forget(caller)));
        });
        return watch;
    }

    /** A saved entity cannot come back while the cluster has no worker, so then that is not waited for. */
    private @Nullable Finding unsettled() {
        Finding finding = ledger.unsettled();
        boolean futile = finding != null
                && finding.invariant() == Invariant.NO_LOST_WRITES
                && nodes.values().stream().noneMatch(NodeWatch::isWorker);
        return futile ? null : finding;
    }

    private boolean hasConverged(EntityWatch entity) {
        return entity.convergence.holds() && misplaced(entity) == null;
    }

    /** A node that lacks a copy that it should hold, or the other way round. */
    private @Nullable String misplaced(EntityWatch entity) {
        Copy authority = entity.subject.authority();
        CopyView view = authority == null ? null : viewOn(authority.node(), entity.id);
        if (view == null) {
            return null;
        }
        for (String node : nodes.keySet()) {
            Interest.Expectation expected = interest.of(node, view);
            if (expected != Interest.Expectation.EITHER
                    && (entity.subject.copyOn(node) != null) != (expected == Interest.Expectation.HOLDS)) {
                return node;
            }
        }
        return null;
    }
}
