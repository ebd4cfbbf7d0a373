package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.simnet.internal.World;
import dev.replicheck.simnet.internal.trace.Trace;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.run.Run;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All entities under watch in one run. Only those that changed are looked at again. */
public final class Ledger {
    private final Run run;
    private final Map<Invariant, Function<Subject, Checker>> checkers;
    private final Map<String, Subject> subjects = new LinkedHashMap<>();
    private final List<Subject> changedInEvent = new ArrayList<>();
    private final Deque<Subject> inDoubt = new ArrayDeque<>();

    private long activity;

    /** A ledger whose entities each get these checkers, in the map's order. */
    public Ledger(Run run, Map<Invariant, Function<Subject, Checker>> checkers) {
        this.run = run;
        this.checkers = checkers;
        run.world().afterEachEvent(this::eventEnded);
        run.ending().lastCheck(this::runEnded);
    }

    public Run run() {
        return run;
    }

    public World world() {
        return run.world();
    }

    /** Counts writes, publications and calls: while it rises, the world is moving. */
    public long activity() {
        return activity;
    }

    public void noteActivity() {
        activity++;
    }

    public boolean isEnabled(Invariant invariant) {
        return !run.isIgnored(invariant);
    }

    /** Latches a breach, unless its invariant is off. */
    public void report(Breach breach) {
        if (isEnabled(breach.invariant()) && run.world().failure() == null) {
            run.violate(Breach.title(breach.invariant()), explain(breach), null);
        }
    }

    /** The words for a breach. A failure that quotes them gets its story told. */
    public String explain(Breach breach) {
        if (breach.dispute() != null) {
            breach.dispute().noteIn(trace(), breach.problem());
        }
        return breach.problem();
    }

    public Collection<Subject> subjects() {
        return Collections.unmodifiableCollection(subjects.values());
    }

    public @Nullable Subject find(String name) {
        return subjects.get(name);
    }

    /** The entity of this name, watched from now on if it is new. */
    public Subject subject(String name, Layout layout) {
        Subject known = subjects.get(name);
        if (known != null) {
            return known;
        }
        Subject subject = new Subject(this, name, layout);
        subject.checkWith(checkers.entrySet().stream()
                .filter(entry -> isEnabled(entry.getKey()))
                .map(entry -> entry.getValue().apply(subject))
                .toList());
        subjects.put(name, subject);
        return subject;
    }

    /** Stops checking an entity, and frees its name. */
    public void forget(Subject subject) {
        subjects.remove(subject.name());
        subject.checkWith(List.of());
    }

    /** A node crashed or had its lease revoked, which excuses the loss of what it had not saved. */
    public void failed(String node) {
        subjects.values().forEach(subject -> subject.failed(node));
    }

    /** Something that an enabled invariant still waits for, or null. Cheap enough to ask after every event. */
    public Checker.@Nullable Unsettled unsettled() {
        for (Subject subject = inDoubt.peek(); subject != null; subject = inDoubt.peek()) {
            Checker.Unsettled unsettled = subject.unsettled();
            if (unsettled != null) {
                return unsettled;
            }
            inDoubt.remove().inDoubt = false;
        }
        return null;
    }

    private void runEnded() {
        eventEnded();
        for (Subject subject : subjects.values()) {
            for (Checker checker : subject.checkers()) {
                checker.runEnded();
            }
        }
    }

    Trace trace() {
        return run.world().trace();
    }

    void touched(Subject subject) {
        if (!subject.inEvent) {
            subject.inEvent = true;
            changedInEvent.add(subject);
        }
        if (!subject.inDoubt) {
            subject.inDoubt = true;
            inDoubt.add(subject);
        }
    }

    private void eventEnded() {
        if (changedInEvent.isEmpty()) {
            return;
        }
        for (Subject subject : changedInEvent) {
            subject.inEvent = false;
            for (Checker checker : subject.checkers()) {
                checker.eventEnded();
            }
        }
        changedInEvent.clear();
    }
}
