package dev.replicheck.runtime.internal.coordinator;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.replicheck.runtime.Game;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.authority.AuthorityFixture;
import dev.replicheck.runtime.internal.game.GameDefinition;
import dev.replicheck.runtime.internal.node.FakeEnvironment;
import dev.replicheck.runtime.internal.node.FakeEnvironment.FakePeer;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.record.DirectoryRows.CounterRow;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Admitted;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Claim;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Recorded;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Register;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Renew;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Restore;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.Ruling;
import dev.replicheck.runtime.internal.wire.DirectoryMessage.StampRead;
import dev.replicheck.runtime.internal.wire.LinkMessage.Challenge;
import dev.replicheck.runtime.internal.wire.LinkMessage.Goodbye;
import dev.replicheck.runtime.internal.wire.LinkMessage.Refusal;
import dev.replicheck.runtime.internal.wire.LinkMessage.ServerHello;
import dev.replicheck.runtime.internal.wire.LoadMessage.Load;
import dev.replicheck.runtime.internal.wire.LoadMessage.Purpose;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.store.RecordVersion;
import dev.replicheck.runtime.store.StoredRecord;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One coordinator, with the test as its store and its workers. */
class CoordinatorTest {
    private static final EntityId CHEST = new EntityId(EntityId.FIRST_DYNAMIC + 1);
    private static final Game GAME = Game.of(AuthorityFixture.Chest.class);

    private final FakeEnvironment world = new FakeEnvironment();
    private final String secret = "the secret of this cluster";

    @Test
    @Tag("A1")
    void theFirstClaimWinsAndNobodyHearsOfItUntilItIsStored() throws GeneralSecurityException {
        start();
        FakePeer holder = join("holder");
        FakePeer heir = join("heir");
        holder.say(new Register(CHEST, 1, 1, true));
        commit(true);

        heir.say(new Claim(CHEST, 1, 1));
        holder.say(new Claim(CHEST, 1, 1));
        assertThat(heir.heard(Ruling.class)).isEmpty();
        commit(true);

        assertThat(heir.heard(Ruling.class)).containsExactly(new Ruling(CHEST, 1, 1, 2, 2));
        assertThat(holder.heard(Ruling.class))
                .containsExactly(new Ruling(CHEST, 1, 1, 2, 2), new Ruling(CHEST, 1, 1, 2, 2));
        assertThat(world.commits).isEmpty();
    }

    @Test
    @Tag("A8")
    void aDecisionThatTheStoreRefusesIsNeverTold() throws GeneralSecurityException {
        start();
        FakePeer worker = join("worker");
        worker.say(new Register(CHEST, 1, 1, true));

        commit(false);

        assertThat(worker.heard(Recorded.class)).isEmpty();
        assertThat(worker.channel().isOpen()).isFalse();
    }

    @Test
    @Tag("A7")
    void aSilentWorkersEntityIsRestoredElsewhereOnlyAfterItsLeaseHasLongRunOut() throws GeneralSecurityException {
        start();
        join("silent").say(new Register(CHEST, 1, 1, true));
        commit(true);
        FakePeer heir = join("heir");

        for (int second = 1; second <= 13; second++) {
            assertThat(world.commits).isEmpty();
            heir.say(new Renew(0, 0));
            world.pass(ofSeconds(1));
        }
        commit(true);

        assertThat(heir.heard(Restore.class)).containsExactly(new Restore(CHEST, 2, 2));
    }

    @Test
    @Tag("A7")
    void nothingIsGrantedToAProcessWhoseSuccessorHasJoined() throws GeneralSecurityException {
        start();
        // Its machine has lost power, so its connection is not closed yet.
        FakePeer dead = join("worker");
        FakePeer successor = join("worker");
        FakePeer leaver = join("leaver");
        leaver.say(new Register(CHEST, 1, 1, true));
        commit(true);
        leaver.say(new Register(new EntityId(CHEST.value() + 1), 1, 1, true));
        commit(true);

        leaver.say(new Goodbye());
        commit(true);

        assertThat(dead.heard(Restore.class)).isEmpty();
        assertThat(successor.heard(Restore.class)).hasSize(2);
    }

    // The second test case of RFC 4231.
    @Test
    void aProofIsAnHmacUnlessTheEnvironmentSaysOtherwise() {
        byte[] proof = world.sign(
                "Jefe".getBytes(StandardCharsets.UTF_8),
                "what do ya want for nothing?".getBytes(StandardCharsets.UTF_8));

        assertThat(proof)
                .asHexString()
                .isEqualToIgnoringCase("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }

    @Test
    @Tag("K1")
    void aKeyIsGrantedToOneAskerOnTheEpochAfterItsRecords() throws GeneralSecurityException {
        start();
        FakePeer first = join("first");
        FakePeer second = join("second");
        EntityId hero = EntityId.ofKey("hero");

        // A late repeat, from before the hero was unloaded.
        second.say(new Register(hero, 1, 1, true));
        first.say(new Load(hero, Purpose.CREATE, 1, 1, List.of()));
        second.say(new Load(hero, Purpose.CREATE, 2, 1, List.of()));
        world.restores.remove(0).answer().complete(new StoredRecord(new RecordVersion(3, 7, 9), null));
        world.pass(Duration.ZERO);
        commit(true);

        assertThat(first.heard(Restore.class)).containsExactly(new Restore(hero, 4, 8));
        assertThat(second.heard(Restore.class)).isEmpty();
        assertThat(world.restores).isEmpty();
    }

    @Test
    void aWorkerForWhichNoIdsAreLeftIsRefused() throws GeneralSecurityException {
        CounterRow starts = new CounterRow("incarnation", 8_388_606);
        world.directory.put(starts.key(), DirectoryRows.encode(starts));
        start();

        assertThat(join("last").heard(Admitted.class))
                .extracting(Admitted::incarnation)
                .containsExactly(8_388_607);
        assertThat(join("next").heard(Refusal.class))
                .singleElement()
                .matches(Refusal::permanent)
                .extracting(Refusal::reason)
                .asString()
                .startsWith("Workers have started 8388607 times on this store, which is the limit");
    }

    private void start() {
        new Coordinator(GAME, world, secret).start();
        world.pass(Duration.ZERO);
    }

    private FakePeer join(String name) throws GeneralSecurityException {
        FakePeer worker = world.dial();
        UUID nonce = ((Challenge) worker.heard().get(0)).nonce();
        long key = world.unguessable();
        ByteWriter covered = new ByteWriter();
        covered.writeString("dialler");
        covered.writeLong(nonce.getMostSignificantBits());
        covered.writeLong(nonce.getLeastSignificantBits());
        covered.writeString(world.name());
        covered.writeBytes(new byte[0]);
        covered.writeString(name);
        covered.writeBoolean(true);
        covered.writeInt(0);
        List.of(key, 1L, key).forEach(covered::writeLong);
        covered.writeString(world.address().host());
        covered.writeInt(world.address().port());
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
        byte[] proof = mac.doFinal(covered.toByteArray());
        worker.say(new ServerHello(
                Wire.PROTOCOL,
                proof,
                name,
                true,
                0,
                key,
                1,
                key,
                world.address(),
                GameDefinition.of(GAME).schema().bytes()));
        StoredRecord stamp = world.saves.get(0).question();
        world.saves.remove(0).answer().complete(stamp.version());
        world.pass(Duration.ZERO);
        worker.say(new StampRead("the same", stamp.data()));
        if (!world.commits.isEmpty()) {
            commit(true);
        }
        return worker;
    }

    private void commit(boolean accepted) {
        world.commits.remove(0).answer().complete(accepted);
        world.pass(Duration.ZERO);
    }
}
