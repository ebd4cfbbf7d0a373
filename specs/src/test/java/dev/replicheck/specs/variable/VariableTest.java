package dev.replicheck.specs.variable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.replicheck.runtime.Spawn;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Recording;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A variable follows the rules of maps, except that all of an entity's variables travel together. */
@Tag("V1")
class VariableTest {
    Cluster cluster;
    Client alice;
    Replicas<Hero> hero;
    Wiretap wire;

    @BeforeEach
    void spawnAHeroWithALantern(Simulation sim) {
        cluster = Hero.CLUSTER.start(sim);
        alice = cluster.client("alice");
        hero = cluster.spawn(Spawn.of("hero", Hero.class).init(it -> it.pack.put(1, "lantern")));
        cluster.settle();
        wire = cluster.tap().about(hero);
    }

    @SimTest(seeds = 1)
    void theAuthorityReportsEachWriteAndAProxyEachTick() {
        List<String> onAuthority = new ArrayList<>();
        List<String> onAlice = new ArrayList<>();
        hero.on(cluster.worker(1)).health.onChanged((old, now) -> onAuthority.add(old + " to " + now));
        hero.on(alice).health.onChanged((old, now) -> onAlice.add(old + " to " + now));

        hero.onAuthority(it -> it.health.set(90));
        hero.onAuthority(it -> it.health.set(80));
        cluster.settle();

        assertThat(onAuthority).containsExactly("100 to 90", "90 to 80");
        assertThat(onAlice).containsExactly("100 to 80");
    }

    @SimTest(seeds = 1)
    void aChangeSendsThatVariableAloneAndOnlyItsOwnListenersRun() {
        Recording<Integer> health = hero.valuesOf(it -> it.health);
        Recording<String> title = hero.valuesOf(it -> it.title);

        hero.onAuthority(it -> it.health.set(90));
        cluster.settle();

        assertThat(wire).neverSawText("the Unready").neverSawText("lantern");
        assertThat(health).hasOnEveryCopy(90);
        assertThat(title).isEmpty();
    }

    @SimTest(seeds = 1)
    void aChangeToAMapSendsNoVariable() {
        hero.onAuthority(it -> it.pack.put(2, "compass"));
        cluster.settle();

        assertThat(wire).sawText("compass").neverSawText("the Unready");
    }

    @SimTest(seeds = 1)
    void aWriteOnAProxyChangesNothingAndWarns(Simulation sim) {
        sim.ignore(Invariant.NO_IGNORED_WRITES);

        hero.runOn(alice, it -> {
            it.health.set(999);
            assertThat(it.health.trySet(999)).isFalse();
        });

        assertThat(hero.on(alice).health.get()).isEqualTo(100);
        assertThat(sim.warnings()).singleElement().asString().contains("Hero.health of 'hero' on alice");
    }

    @SimTest(seeds = 1)
    void writingAnEqualValueDoesNothing() {
        Recording<byte[]> portraits = hero.valuesOf(it -> it.portrait);

        hero.onAuthority(it -> it.portrait.set(new byte[] {0}));
        cluster.settle();

        assertThat(portraits).isEmpty();
        assertThat(wire).sawNothing();
    }

    @SimTest(seeds = 1)
    void nullAndValuesOver65535BytesAreRefused() {
        hero.onAuthority(it -> {
            assertThatNullPointerException()
                    .isThrownBy(() -> it.title.set(null))
                    .withMessageContaining("Hero.title");
            assertThatIllegalStateException().isThrownBy(() -> it.portrait.set(new byte[65_536]));
            assertThat(it.portrait.trySet(new byte[65_536])).isFalse();
        });
        cluster.settle();

        assertThat(wire).sawNothing();
    }

    @SimTest(seeds = 1)
    void aChangeInsideTheValueIsSentOnlyAfterSetDirty(Simulation sim) {
        sim.ignore(Invariant.NO_SILENT_CHANGES);
        Recording<byte[]> portraits = hero.valuesOf(it -> it.portrait);

        hero.onAuthority(it -> it.portrait.get()[0] = 7);
        hero.onAuthority(it -> it.health.set(90));
        cluster.settle();
        assertThat(hero.on(alice).portrait.get()).containsExactly(0);

        hero.onAuthority(it -> it.portrait.setDirty());
        cluster.settle();
        assertThat(portraits).on(alice).containsExactly(new byte[] {7});
        assertThat(portraits).on(cluster.worker(1)).isEmpty();
    }
}
