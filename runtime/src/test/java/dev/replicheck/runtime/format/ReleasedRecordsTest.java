package dev.replicheck.runtime.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.NetworkBehaviour;
import dev.replicheck.runtime.NetworkMap;
import dev.replicheck.runtime.NetworkVariable;
import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.VisibleTo;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.copies.GameNode;
import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.record.Records;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.wire.Address;
import dev.replicheck.runtime.internal.worker.Worker;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.Converter;
import dev.replicheck.runtime.reflect.SavedAs;
import dev.replicheck.runtime.reflect.SavedFields;
import dev.replicheck.runtime.reflect.Setting;
import dev.replicheck.runtime.reflect.Version;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Builds of a game open a record that was saved without shapes, and the sample of one that has them. */
@Tag("D1")
class ReleasedRecordsTest {
    enum Kind {
        SWORD,
        SHIELD
    }

    record Stack(Kind kind, int count) {}

    static final class Hero extends NetworkBehaviour {
        @Setting
        int level = 1;

        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);

        @Persist
        final NetworkMap<Integer, Stack> bag = new NetworkMap<>();

        @Persist
        @VisibleTo(Audience.OWNER)
        final NetworkVariable<String> diary = new NetworkVariable<>("");

        @Persist
        final DataSet<Float> heat = new DataSet<>(0f).quantised(0, 3, 2).unreliable();
    }

    static final class Lock extends NetworkBehaviour {
        @Persist
        final NetworkVariable<String> code = new NetworkVariable<>("");
    }

    static final class Latch extends NetworkBehaviour {
        @Persist
        final NetworkVariable<String> code = new NetworkVariable<>("");
    }

    @SavedAs("Hero")
    @Version(value = 2, converter = ToRank.class)
    static final class Rankless extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> gold = new NetworkVariable<>(0);
    }

    static final class ToRank implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            saved.rename("level", "rank");
        }
    }

    @SavedAs("Hero")
    @Version(value = 2, converter = ToCent.class)
    static final class Misspelt extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Integer> cents = new NetworkVariable<>(0);
    }

    static final class ToCent implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            saved.get("gold", Integer.class).ifPresent(gold -> saved.set("cent", gold * 100));
        }
    }

    @SavedAs("Hero")
    static final class Forgetful extends NetworkBehaviour {
        @Persist(formerly = "gold")
        final NetworkVariable<Integer> coins = new NetworkVariable<>(0);
    }

    @SavedAs("Hero")
    static final class Wider extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Long> gold = new NetworkVariable<>(0L);
    }

    @SavedAs("Hero")
    @Version(value = 2, converter = ToFloat.class)
    static final class Converted extends NetworkBehaviour {
        @Persist
        final NetworkVariable<Float> gold = new NetworkVariable<>(0f);
    }

    static final class ToFloat implements Converter {
        @Override
        public void upgrade(int from, SavedFields saved) {
            saved.set("gold", saved.get("gold", Integer.class).orElseThrow() / 8f);
        }
    }

    private static final Game GAME = Game.of(Hero.class, Lock.class);

    private final byte[] released = Samples.read("record-1.txt").get("ann");

    @Test
    void itOpensWhole() {
        assertIsWhole(open(released, GAME));
    }

    @Test
    void itGainsShapesAtItsNextSave() {
        assertThatThrownBy(() -> open(released, Game.of(Wider.class)))
                .hasMessageContainingAll(
                        "'ann'", "Hero.gold is Long in this build and of an unknown shape in the record");

        byte[] saved = save(open(released, GAME));

        assertThat(open(saved, Game.of(Wider.class))
                        .entity()
                        .get(Wider.class)
                        .gold
                        .get())
                .isEqualTo(100);
    }

    @Test
    void aRecordWithShapesIsSavedAsItsSampleIsAndOpensWhole() {
        byte[] sample = Samples.read("record-2.txt").get("ann");

        assertThat(new Bytes(save(open(released, GAME)))).isEqualTo(new Bytes(sample));
        assertIsWhole(open(sample, GAME));
    }

    @Test
    @Tag("D5")
    void whatABuildLacksOfItIsKeptWithoutAShape() {
        Replica partial = open(released, Game.of(Forgetful.class));
        assertThat(partial.entity().get(Forgetful.class).coins.get()).isEqualTo(100);

        assertIsWhole(open(save(open(save(partial), Game.of(Forgetful.class))), GAME));
    }

    @Test
    @Tag("D2")
    void aClassThatSavesAllThatAMissingOneDidIsTakenForARename() {
        assertThatThrownBy(() -> open(released, Game.of(Hero.class, Latch.class)))
                .hasMessageContaining("Latch seems to be Lock renamed");
    }

    @Test
    @Tag("D7")
    void aConverterSaysWhatItsBytesAre() {
        Game next = Game.of(Converted.class);

        Replica converted = open(save(open(released, next)), next);

        assertThat(converted.entity().get(Converted.class).gold.get()).isEqualTo(12.5f);
    }

    @Test
    @Tag("D7")
    void itsConverterMayStillWriteASettingThatTheCodeHasDropped() {
        Replica opened = open(released, Game.of(Rankless.class));

        assertThat(opened.entity().get(Rankless.class).gold.get()).isEqualTo(100);
    }

    @Test
    @Tag("D7")
    void butNotMoveASavedFieldWhereNothingReadsIt() {
        assertThatThrownBy(() -> open(released, Game.of(Misspelt.class)))
                .hasMessageContaining("'cent', which is none of [cents]");
    }

    private static void assertIsWhole(Replica replica) {
        Hero hero = replica.entity().get(Hero.class);
        assertThat(hero.level).isEqualTo(4);
        assertThat(hero.gold.get()).isEqualTo(100);
        assertThat(hero.bag).containsOnly(entry(1, new Stack(Kind.SHIELD, 7)));
        assertThat(hero.diary.get()).isEqualTo("a secret");
        assertThat(hero.heat.get()).isEqualTo(2f);
        assertThat(replica.entity().get(Lock.class).code.get()).isEqualTo("1234");
        assertThat(replica.position()).isEqualTo(new Vec3(1, 2, 3));
    }

    private static Replica open(byte[] record, Game build) {
        GameNode node =
                (GameNode) new Worker(build, new FakeEnvironment(), new Address("coordinator", 1), "secret").node();
        return Records.load(
                new EntityId(EntityId.FIRST_DYNAMIC),
                EntityRecord.decode(record),
                node.game(),
                node.blueprints(),
                node.factory()::primary);
    }

    private static byte[] save(Replica replica) {
        return Records.capture(replica, Bytes.NONE).encode();
    }
}
