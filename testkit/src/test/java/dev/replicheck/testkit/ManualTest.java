package dev.replicheck.testkit;

import static dev.replicheck.testkit.Faults.pauses;
import static dev.replicheck.testkit.Faults.slowHosts;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static net.jqwik.api.Arbitraries.integers;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The examples in the manual's pages on specs, faults, replay and search. */
class ManualTest {
    // docs:begin first-spec
    @SimTest
    void aWriteReachesTheBackup(Simulation sim) {
        Store store = new Store(sim);
        sim.host("backup").pause();

        store.put("ore", 12);
        sim.runFor(ofSeconds(30));
        assertThat(store.onBackup()).isEmpty();

        sim.heal();
        sim.await().untilAsserted(() -> assertThat(store.onBackup()).containsEntry("ore", 12));
    }
    // docs:end first-spec

    // docs:begin explore
    @SimTest
    void theBackupFollowsAnyWrites(Simulation sim) {
        Store store = new Store(sim);
        Map<String, Integer> model = new TreeMap<>();
        sim.settlesWhen("no write is pending", () -> store.pending() == 0);
        sim.always("at most two keys", () -> assertThat(store.onBackup()).hasSizeLessThan(3));
        sim.sometimes("writes queued up", () -> store.pending() > 5);

        sim.explore()
                .action("put", Arbitraries.of("ore", "gem"), integers(), (key, value) -> {
                    store.put(key, value);
                    model.put(key, value);
                })
                .weight(3)
                .action("remove", store::keys, key -> {
                    store.remove(key);
                    model.remove(key);
                })
                .faults(pauses().and(slowHosts()).on("backup"))
                .model("the backup", () -> model, store::onBackup)
                .runFor(ofSeconds(2));
    }
    // docs:end explore

    // docs:begin property
    @Property(seed = "1", tries = 50)
    void anyValueReachesTheBackup(@ForAll int value, @ForAll Simulation sim) {
        Store store = new Store(sim);
        store.put("ore", value);
        sim.inject(pauses());
        sim.eventually("it arrives", () -> assertThat(store.onBackup()).containsEntry("ore", value));
    }
    // docs:end property

    @SimTest(seeds = 10)
    void aFaultOfYourOwn(Simulation sim) {
        Store store = new Store(sim);
        // docs:begin own-fault
        Fault compactions = Fault.of("compact", step -> {
            Duration length = step.duration(ofMillis(10), ofSeconds(1));
            step.assume(!store.isCompacting());
            store.startCompaction();
            step.undoAfter(length, store::endCompaction);
        });
        // docs:end own-fault
        sim.sometimes("it compacts", store::isCompacting);

        sim.explore().faults(compactions).runFor(ofSeconds(5));

        assertThat(store.isCompacting()).isFalse();
    }

    // docs:begin sweep
    @SimTest
    void noSinglePauseLosesAWrite(Simulation sim) {
        Store store = new Store(sim);
        sim.sweep(pauses(), slowHosts());

        store.put("ore", 1);
        sim.runFor(ofMillis(20));
        store.put("ore", 2);
        sim.runFor(ofMillis(20));

        sim.eventually("the last write wins", () -> assertThat(store.onBackup()).containsEntry("ore", 2));
    }
    // docs:end sweep

    @SimTest
    void aPastedPlan(Simulation sim) {
        // docs:begin pasted-plan
        sim.replay("8f3a61c2d09b7e44")
                .calm()
                .at("16ms")
                .step("put", 7)
                .at("write", "ore", 1)
                .step("pause", "backup", "250ms");
        // docs:end pasted-plan
        Store store = new Store(sim);
        long[] lastPending = {0};
        sim.always(
                "watch", () -> lastPending[0] = store.pending() > 0 ? sim.now().toMillis() : lastPending[0]);

        sim.explore()
                .action("put", integers(), n -> store.put("ore", n))
                .faults(pauses())
                .runFor(ofSeconds(1));

        assertThat(store.onBackup()).containsEntry("ore", 7);
        assertThat(lastPending[0]).isEqualTo(266);
    }
}
