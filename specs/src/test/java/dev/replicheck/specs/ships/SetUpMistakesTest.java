package dev.replicheck.specs.ships;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.Spawn;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.NetBindable;
import dev.replicheck.runtime.binding.NetBindingComponent;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.edit.Editor;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Client;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Player;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SetUpMistakesTest {
    private static final String GUN_WITHOUT_BINDING = """
            {"entities": {
              "barrel": {"Gun": {}}
            }}""";

    static final class Hold extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> ore = new NetworkVariable<>(0);
    }

    static final class Deck extends NetworkBehaviour {
        @Persist(optional = true)
        final NetworkVariable<Integer> scratches = new NetworkVariable<>(0);
    }

    static final class BellChunk extends ReplicaChunk {
        @Persist
        final DataSet<Integer> rings = new DataSet<>(0);
    }

    static final class Bell extends Component implements NetBindable {
        private BellChunk chunk = new BellChunk();

        @Override
        public ReplicaChunk getNetworkBinding() {
            return chunk;
        }

        @Override
        public void setNetworkBinding(ReplicaChunk given) {
            chunk = (BellChunk) given;
        }

        @Override
        public void unbindFromNetwork() {}
    }

    @SimTest(seeds = 1)
    @Tag("B8")
    void anUnregisteredChunkIsNamedWithItsCure(Simulation sim) {
        Cluster cluster = Cluster.of(Game.of(Gun.class)).start(sim);

        assertThatThrownBy(() -> cluster.spawn(Spawn.of("gun", Gun.class).with(NetBindingComponent.class)))
                .hasMessage("The chunk GunChunk is not registered in the game's NetworkContext. Add it with "
                        + "Game.builder().network(context -> context.register(...))");
        assertThat(cluster.worker(1).node().context().entities()).isEmpty();
    }

    @Test
    @Tag("B8")
    void aLevelWithAnUnregisteredComponentIsRefusedWhenTheGameIsBuilt() {
        Game.Builder game =
                Game.builder().components(Ship.class, Engine.class, Gun.class).level(ShipGame.STRAIT);

        assertThatThrownBy(game::build)
                .hasMessage("Buoy is not registered in the game. Add it with Game.builder().components(Buoy.class)");
    }

    @SimTest(seeds = 1)
    @Tag("B1")
    void spawningAChunkWithoutANetBindingComponentSaysSo(Simulation sim) {
        Cluster cluster = Cluster.of(ShipGame.GAME).start(sim);

        assertThatThrownBy(() -> cluster.spawn("gun", Gun.class))
                .hasMessageContainingAll("'gun'", "NetBindingComponent");
    }

    @Test
    @Tag("B1")
    void aSliceWithoutANetBindingComponentIsRefusedAtItsLine() {
        Slice gun = ShipGame.SLICES.parse("gun", Format.JSON, GUN_WITHOUT_BINDING.getBytes(StandardCharsets.UTF_8));

        assertThatThrownBy(() -> ShipGame.GAME.toBuilder().level(gun))
                .hasMessage("gun.json:2: barrel: has no NetBindingComponent, so it would be neither replicated nor"
                        + " saved; add one to the entity");
        assertThatThrownBy(() -> Spawn.of("gun", gun, "barrel", Gun.class))
                .hasMessage("gun.json:2: barrel: has no NetBindingComponent, so it would exist on one worker only;"
                        + " add one to the entity");
    }

    @SimTest(seeds = 1)
    @Tag("B9")
    void aClientWithAStaleExportOfTheLevelIsRefused(Simulation sim) {
        Editor editor = new Editor(ShipGame.SLICES);
        editor.open("gun").set("barrel/Gun.calibre", 9);
        Game stale = ShipGame.GAME.toBuilder()
                .level(editor.open("strait").snapshot())
                .build();
        Cluster cluster = Cluster.of(ShipGame.GAME).load(ShipGame.STRAIT).start(sim);

        Client late = cluster.join(Player.named("late").game(stale));
        sim.runUntil("the refusal", () -> late.refusal().isPresent());

        assertThat(late.refusal().orElseThrow())
                .contains("its export of the level 'strait' differs from the cluster's");
        assertThat(late.node().all(Ship.class)).isEmpty();
    }

    @SimTest(seeds = 1)
    @Tag("B9")
    void anExportInAnotherFormatIsTheSameExport(Simulation sim) {
        Slice binary = ShipGame.SLICES.parse("strait", Format.BINARY, ShipGame.STRAIT.toBytes(Format.BINARY));
        Cluster cluster = Cluster.of(ShipGame.GAME).load(ShipGame.STRAIT).start(sim);

        Client client = cluster.join(Player.named("alice")
                .game(ShipGame.GAME.toBuilder().level(binary).build()));
        cluster.settle();

        assertThat(client.node().all(Ship.class)).hasSize(2);
    }

    @Test
    @Tag("P1")
    void aLevelsEntityThatCannotSaveItsFieldsIsRefusedAtItsLine() {
        assertThatThrownBy(port("\"Hold\": {}")::build)
                .hasMessage("port.json:2: barge: has no PersistentEntity, so Hold.ore, which is marked @Persist, would"
                        + " not be saved; add \"PersistentEntity\": {} to the entity, or make the field"
                        + " @Persist(optional = true)");
        assertThatThrownBy(port("\"Bell\": {}, \"NetBindingComponent\": {}")::build)
                .hasMessageContainingAll("port.json:2: barge", "BellChunk.rings");
        assertThatThrownBy(port("\"Deck\": {}").addTo(Deck.class, Hold.class)::build)
                .hasMessageContainingAll("port.json:2: barge", "Hold.ore");
    }

    @SimTest(seeds = 1)
    @Tag("P1")
    void theGameMayAddThePersistentEntity(Simulation sim) {
        Game game =
                port("\"Hold\": {}").addTo(Hold.class, PersistentEntity.class).build();
        Cluster cluster = Cluster.of(game).start(sim);
        cluster.settle();

        assertThat(cluster.worker(1).node().all(Hold.class)).hasSize(1);
    }

    @Test
    @Tag("P1")
    void optionalFieldsNeedNoPersistentEntity() {
        assertThatCode(port("\"Deck\": {}")::build).doesNotThrowAnyException();
    }

    private static Game.Builder port(String components) {
        Game game = Game.builder()
                .components(Hold.class, Deck.class, Bell.class)
                .network(context -> context.register(BellChunk.class, BellChunk::new))
                .build();
        String text = "{\"entities\": {\n\"barge\": {" + components + "}}}";
        return game.toBuilder()
                .level(SliceLibrary.ofTexts(game.componentTypes(), Map.of("port.json", text))
                        .load("port"));
    }
}
