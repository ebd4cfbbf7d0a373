package dev.replicheck.specs.map;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.codec.NetworkSerializable;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Quat;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.testkit.SimTest;
import dev.replicheck.testkit.Simulation;
import dev.replicheck.testkit.cluster.Cluster;
import dev.replicheck.testkit.cluster.Replicas;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What a map can hold. */
@Tag("M2")
class KeysAndValuesTest {
    enum Slot {
        HEAD,
        HAND
    }

    record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

    record Pose(Vec3 position, Quat facing) {}

    record Recipe(String name, List<Slot> needs, List<Pose> steps) {}

    static final class Charge implements NetworkSerializable {
        int left;

        @Override
        public void write(ByteWriter out) {
            out.writeInt(left);
        }

        @Override
        public void read(ByteReader in) {
            left = in.readInt();
        }
    }

    static final class Shelf extends NetworkBehaviour {
        final NetworkMap<Long, Primitives> numbers = new NetworkMap<>();
        final NetworkMap<UUID, String> names = new NetworkMap<>();
        final NetworkMap<byte[], byte[]> blobs = new NetworkMap<>();
        final NetworkMap<Slot, EntityRef<Shelf>> links = new NetworkMap<>();
        final NetworkMap<List<Integer>, Recipe> recipes = new NetworkMap<>();
        final NetworkMap<Pose, Charge> charges = new NetworkMap<>();
        final NetworkMap<Duration, Duration> delays = new NetworkMap<>();
    }

    static final Game GAME = Game.builder()
            .components(Shelf.class)
            .codec(Duration.class, Codec.of((it, out) -> out.writeLong(it.toMillis()), in -> ofMillis(in.readLong())))
            .build();

    static final Pose POSE = new Pose(new Vec3(1, -2, 3.5f), Quat.yaw(1));

    Cluster cluster;
    Replicas<Shelf> shelf;

    @BeforeEach
    void spawnAShelf(Simulation sim) {
        cluster = Cluster.of(GAME).players("alice").start(sim);
        shelf = cluster.spawn("shelf", Shelf.class);
    }

    @SimTest(seeds = 1)
    void builtInTypesArriveAsTheyWereWritten() {
        Primitives extremes = new Primitives(true, (byte) -1, Short.MIN_VALUE, '\uffff', -1, 1L << 62, -0f, Double.NaN);
        UUID id = new UUID(-1, 2);

        shelf.onAuthority(it -> {
            it.numbers.put(Long.MIN_VALUE, extremes);
            it.names.put(id, "Zo\u00eb \ud83d\udc09");
            it.blobs.put(new byte[] {1, 2}, new byte[] {-3});
            it.links.put(Slot.HAND, shelf.ref());
        });

        Shelf copy = alicesCopy();
        assertThat(copy.numbers).containsOnly(entry(Long.MIN_VALUE, extremes));
        assertThat(copy.names).containsOnly(entry(id, "Zo\u00eb \ud83d\udc09"));
        assertThat(copy.blobs.get(new byte[] {1, 2})).containsExactly(-3);
        assertThat(copy.links).containsOnly(entry(Slot.HAND, shelf.ref()));
    }

    @SimTest(seeds = 1)
    void recordsAndListsNest() {
        Recipe helmet = new Recipe("helmet", List.of(Slot.HEAD, Slot.HAND), List.of(POSE));

        shelf.onAuthority(it -> it.recipes.put(List.of(4, 2), helmet));

        assertThat(alicesCopy().recipes).containsOnly(entry(List.of(4, 2), helmet));
    }

    @SimTest(seeds = 1)
    void aTypeCanEncodeItselfOrHaveARegisteredCodec() {
        Charge charge = new Charge();
        charge.left = 7;

        shelf.onAuthority(it -> it.charges.put(POSE, charge));
        shelf.onAuthority(it -> it.delays.put(ofSeconds(1), ofMillis(250)));

        assertThat(alicesCopy().charges.get(POSE).left).isEqualTo(7);
        assertThat(alicesCopy().delays).containsOnly(entry(ofSeconds(1), ofMillis(250)));
    }

    @SimTest(seeds = 1)
    void nullIsRefused() {
        UUID id = new UUID(1, 1);
        Map<UUID, String> withNull = new HashMap<>();
        withNull.put(id, null);

        shelf.onAuthority(it -> {
            assertThatThrownBy(() -> it.names.put(null, "x")).hasMessageContainingAll("null key", "Shelf.names");
            assertThatThrownBy(() -> it.names.put(id, null)).hasMessageContainingAll("null value", "Shelf.names");
            assertThatThrownBy(() -> it.names.trySet(id, null)).hasMessageContaining("null value");
            assertThatThrownBy(() -> it.names.putAll(withNull)).hasMessageContaining("null value");
        });

        assertThat(alicesCopy().names).isEmpty();
    }

    private Shelf alicesCopy() {
        cluster.settle();
        return shelf.on(cluster.client("alice"));
    }
}
