package dev.replicheck.testkit.internal.search;

import dev.replicheck.simnet.internal.OutsideSimulation;
import dev.replicheck.testkit.internal.explore.Outcome;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.run.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs what a search proposes, on any number of threads, and has the outcomes judged in the order proposed.
 *
 * <p>A free thread begins the first proposed run that nobody has begun. An outcome that comes early waits until its run
 * stands first, and is dropped if the search stops proposing that run. The search is only ever called under this
 * object's lock.
 *
 * <p>The caller's thread only waits, even when one run goes at a time. A thread that spins cannot be stopped, so the
 * one that has to report it must be another.
 */
@OutsideSimulation("it runs simulations side by side, each on one thread")
public final class SearchExecutor {
    /** How many runs each further thread may be ahead of the one that the search waits for. */
    private static final int LOOKAHEAD = 4;

    /** One run, for a runner to carry out. A runner that returns without finishing it ends the search. */
    public final class Job {
        private final Attempt attempt;
        private final Trial trial;
        private boolean finished;
        private boolean lost;

        private Job(Attempt attempt) {
            this.attempt = attempt;
            trial = new Trial(attempt.spec(), settings);
            trial.whenLost(outcome -> lose(this, outcome));
        }

        public Attempt attempt() {
            return attempt;
        }

        public Trial trial() {
            return trial;
        }

        /** Hands in the outcome. Returns the finding that it led to, if it could be judged at once. */
        public @Nullable Finding finish(Outcome outcome) {
            return handIn(this, outcome);
        }
    }

    private final Search search;
    private final Settings settings;
    private final Consumer<Job> runner;
    private final List<Job> running = new ArrayList<>();
    private final Map<Attempt, Outcome> early = new HashMap<>();
    private int threads;
    private boolean interrupted;
    private @Nullable Throwable crash;

    public SearchExecutor(Search search, Settings settings, Consumer<Job> runner) {
        this.search = search;
        this.settings = settings;
        this.runner = runner;
    }

    /** Runs the whole search on the caller's thread, for tests that are tied to it. */
    public void runHere() {
        work();
        rethrowCrash();
    }

    /** Runs the whole search on threads of its own. {@code wanted} is asked ten times a second, and may grow. */
    public void runOnThreads(IntSupplier wanted) {
        boolean over = false;
        while (!over) {
            over = supervise(wanted.getAsInt());
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        rethrowCrash();
    }

    /** Ends the search, because something outside the runs failed. */
    public synchronized void abandon() {
        search.abandon();
        notifyAll();
    }

    /** Says whether all is over. */
    @SuppressWarnings("WaitNotInLoop") // the caller loops, and asks for the number of threads outside the lock
    private synchronized boolean supervise(int wanted) {
        if (search.isOver() && running.isEmpty()) {
            return true;
        }
        for (; threads < wanted && !search.isOver(); threads++) {
            Thread thread = new Thread(this::work, "replicheck-" + (threads + 1));
            thread.setDaemon(true);
            thread.start();
        }
        try {
            wait(100);
        } catch (InterruptedException e) {
            interrupt();
        }
        return false;
    }

    private void work() {
        boolean more = true;
        while (more) {
            more = runNext();
        }
    }

    /** A method of its own, so that no frame holds on to a run while the thread waits for the next. */
    private boolean runNext() {
        Job job = null;
        try {
            job = take();
            if (job != null) {
                runner.accept(job);
            }
        } catch (Throwable thrown) {
            synchronized (this) {
                crash = crash == null ? thrown : crash;
                abandon();
            }
        }
        return job != null && release(job);
    }

    private synchronized @Nullable Job take() {
        while (!search.isOver()) {
            for (Attempt attempt : proposed()) {
                if (!early.containsKey(attempt) && !isUnderWay(attempt)) {
                    Job job = new Job(attempt);
                    running.add(job);
                    if (interrupted) {
                        job.trial.interrupt();
                    }
                    return job;
                }
            }
            try {
                wait();
            } catch (InterruptedException e) {
                interrupt();
            }
        }
        return null;
    }

    private synchronized @Nullable Finding handIn(Job job, Outcome outcome) {
        if (job.finished) {
            return null;
        }
        job.finished = true;
        Finding finding = null;
        if (search.propose(1).contains(job.attempt)) {
            finding = search.judge(outcome);
        } else {
            early.put(job.attempt, outcome);
        }
        while (!early.isEmpty()) {
            List<Attempt> proposed = proposed();
            early.keySet().retainAll(proposed);
            Outcome next = proposed.isEmpty() ? null : early.remove(proposed.get(0));
            if (next == null) {
                break;
            }
            search.judge(next);
        }
        if (threads > 1) {
            notifyAll();
        }
        return finding;
    }

    /** Says whether the job's thread should take another. */
    private synchronized boolean release(Job job) {
        running.remove(job);
        if (!job.finished || search.isOver()) {
            abandon();
        }
        return !job.lost;
    }

    private synchronized void lose(Job job, Outcome outcome) {
        if (job.finished) {
            return;
        }
        handIn(job, outcome);
        if (threads == 0) {
            search.sayLastFinding();
        } else {
            job.lost = true;
            running.remove(job);
            threads--;
            notifyAll();
        }
    }

    private void interrupt() {
        interrupted = true;
        running.forEach(job -> job.trial.interrupt());
    }

    private List<Attempt> proposed() {
        return search.propose(1 + LOOKAHEAD * Math.max(0, threads - 1));
    }

    private boolean isUnderWay(Attempt attempt) {
        return running.stream().anyMatch(job -> !job.finished && job.attempt.equals(attempt));
    }

    private synchronized void rethrowCrash() {
        if (crash instanceof RuntimeException exception) {
            throw exception;
        } else if (crash instanceof Error error) {
            throw error;
        } else if (crash != null) {
            throw new IllegalStateException(crash);
        }
    }
}
