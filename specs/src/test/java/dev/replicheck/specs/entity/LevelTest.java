package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.reflect.Length;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import dev.replicheck.testkit.cluster.Wiretap;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

class LevelTest {
    private static final Game GAME = Game.of(Chest.class, Sign.class);
    private static final String VAULT = """
            {"entities": {
              "chest": {
                "Chest": {"inscription": "Property of the crown", "code": 4711, "items": [{"key": "gold", "value": 9}]},
                "PersistentEntity": {}
              },
              "sign": {"Sign": {"text": "Keep out"}}
            }}""";

    static final class Chest extends NetworkBehaviour {
        @Setting
        String inscription = "";

        @Setting
        @VisibleTo(Audience.WORKERS)
        final NetworkVariable<Integer> code = new NetworkVariable<>(0);

        @Setting
        @Persist
        final NetworkMap<String, Integer> items = new NetworkMap<>();
    }

    static final class Sign extends Component {
        @Setting
        @Length(max = 12)
        String text = "";
    }

    @SimTest(seeds = 3)
    @Tag("B9")
    void aProxyOfALevelsEntityIsTheClientsOwnInstanceUnderItsStaticId(Simulation sim) {
        Slice vault = vault(VAULT);
        Cluster cluster = Cluster.of(GAME).workers(2).load(vault).start(sim);
        Wiretap wire = cluster.tap();

        Client alice = cluster.join("alice");
        cluster.settle();

        Chest chest = cluster.find("chest", Chest.class).on(alice);
        assertThat(chest.entity().id()).isEqualTo(vault.staticId("chest"));
        assertThat(chest.inscription).isEqualTo("Property of the crown");
        assertThat(chest.items).containsExactly(Map.entry("gold", 9));
        assertThat(wire).sawText("gold").neverSawText("crown").neverSawText("Keep out");
        assertThat(alice.node().find("sign", Sign.class).orElseThrow().text).isEqualTo("Keep out");
    }

    @SimTest(seeds = 1)
    @Tag("B9")
    void aClusterStartsFromAFile(Simulation sim, @TempDir Path folder) {
        vault(VAULT).save(folder.resolve("vault.cbor"));

        Cluster cluster = Cluster.of(GAME).load(folder.resolve("vault.cbor")).start(sim);

        assertThat(cluster.find("chest", Chest.class).latest().code.get()).isEqualTo(4711);
    }

    @SimTest(seeds = 5)
    @Tag("B9")
    void aLevelsEntityKeepsItsSavedStateAndTakesTheSettingsOfANewExport(Simulation sim) {
        Cluster cluster =
                Cluster.of(GAME).workers(2).players("alice").load(vault(VAULT)).start(sim);
        cluster.find("chest", Chest.class).onAuthority(it -> it.items.clear());
        cluster.settle();

        cluster.redeploy(
                GAME.toBuilder().level(vault(VAULT.replace("crown", "guild"))).build());
        cluster.settle();

        Replicas<Chest> chest = cluster.find("chest", Chest.class);
        assertThat(cluster.all(Chest.class)).hasSize(1);
        assertThat(chest.latest().code.get()).isEqualTo(4711);
        assertThat(chest.on(cluster.client("alice")).items).isEmpty();
        assertThat(chest.on(cluster.client("alice")).inscription).isEqualTo("Property of the guild");
    }

    @SimTest(seeds = 2)
    @Tag("B9")
    void anEntityThatANewExportNoLongerPlacesDoesNotComeBack(Simulation sim) {
        Cluster cluster = Cluster.of(GAME).load(vault(VAULT)).start(sim);

        cluster.redeploy(GAME.toBuilder()
                .level(vault(VAULT.replace("\"chest\"", "\"coffer\"")))
                .build());
        cluster.settle();

        assertThat(cluster.all(Chest.class)).extracting(Replicas::name).containsExactly("coffer");
        assertThat(sim.warnings()).anyMatch(it -> it.contains("Did not restore chest"));
    }

    @SimTest(seeds = 3)
    @Tag("E9")
    @Tag("V4")
    void plainSettingsTravelWithASpawnAndReplicatedOnesKeepToTheirAudience(Simulation sim) {
        Slice prefab = vault(VAULT.replace("\"Sign\":", "\"NetBindingComponent\": {}, \"Sign\":"));
        Cluster cluster = Cluster.of(GAME).workers(2).players("alice").start(sim);
        Client alice = cluster.client("alice");

        Replicas<Chest> chest = cluster.spawn(Spawn.of("loot", prefab, "chest", Chest.class)
                .owner("alice")
                .on("worker-2")
                .init("sign", Sign.class, sign -> sign.text = "Alice's"));
        cluster.settle();

        Replicas<Sign> sign = cluster.find("loot/sign", Sign.class);
        assertThat(chest.on(alice).inscription).isEqualTo("Property of the crown");
        assertThat(chest.on(alice).code.get()).isZero();
        assertThat(chest.on(cluster.worker(1)).code.get()).isEqualTo(4711);
        assertThat(sign).hasAuthority(cluster.worker(2));
        assertThat(sign.on(alice).text).isEqualTo("Alice's");
        assertThat(sign.as(NetBindingComponent.class).on(alice).owner()).contains("alice");
    }

    @SimTest(seeds = 1)
    @Tag("E5")
    void anInvalidSettingStopsTheWholeSpawnWhereItIsMade(Simulation sim) {
        Slice prefab = vault(VAULT.replace("\"Sign\":", "\"NetBindingComponent\": {}, \"Sign\":"));
        Cluster cluster = Cluster.of(GAME).start(sim);

        assertThatThrownBy(() -> cluster.spawn(Spawn.of("loot", prefab, "chest", Chest.class)
                        .init("sign", Sign.class, sign -> sign.text = "far too many letters")))
                .hasMessage("loot/sign/Sign.text: its length must be from 0 to 12 but is 20");
        assertThat(cluster.all(Chest.class)).isEmpty();
    }

    @SimTest(seeds = 2)
    @Tag("E6")
    void theSettingsInARecordGoThroughTheConvertersOfANewBuild(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Motor.class)).start(sim);
        cluster.spawn(
                Spawn.of("motor", Motor.class).with(NetBindingComponent.class).persistent());
        cluster.settle();

        cluster.redeploy(Game.of(Parts.Engine.class));
        cluster.settle();

        assertThat(cluster.find("motor", Parts.Engine.class).latest().thrust).isEqualTo(9);
    }

    static final class Motor extends Component {
        @Setting
        int power = 9;

        @Setting
        String sinceDropped = "";
    }

    private static Slice vault(String text) {
        return SliceLibrary.ofTexts(GAME.componentTypes(), Map.of("vault.json", text))
                .load("vault");
    }
}
