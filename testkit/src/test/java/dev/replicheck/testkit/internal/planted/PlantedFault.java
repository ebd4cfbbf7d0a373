package dev.replicheck.testkit.internal.planted;

import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.BARGAINS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.BORDERS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.BUILDS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.CAMPS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.CARRIED;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.CARRIED_IN_SAVES;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.CUT_OFF;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.DEVICES;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.HUMS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.IN_TURN;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.KEYS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.KICK;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.LIMITS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.LOSSES;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.ORDERS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.OVERLOAD;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.PLACES;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.PLAY;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.RENAMED_BEHAVIOUR;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.RENAMED_FIELD;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.REORDERED;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.RESTARTS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.RESTLESS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.RETURNS;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.RETYPED;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.SHARED_FRAMES;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.STALL;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.STOP;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.STORE;
import static dev.replicheck.testkit.internal.planted.PlantedFault.Spec.TRICKLE;

import dev.replicheck.runtime.PlayerEvent;
import dev.replicheck.runtime.Subscription;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.backlog.SendQueue;
import dev.replicheck.runtime.internal.state.Replica;
import dev.replicheck.runtime.internal.state.ReplicatedField;
import dev.replicheck.runtime.internal.wire.Answer;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.internal.explore.Trial;
import dev.replicheck.testkit.internal.plan.Times;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Faults in the real runtime. Each changes what one of its calls does, and leaves the probe alone unless that is the
 * fault.
 *
 * <p>A site is {@code Callee.method}, or {@code Caller>Callee.method} for the calls from one class and those nested in
 * it. Names are simple ones, and "and" joins two sites. A site that the runtime no longer has fails its test.
 */
@SuppressWarnings("ImmutableEnumChecker") // Its lambdas keep no state.
enum PlantedFault {
    AUDIENCE_SHUTS_ALL_OUT("I1", CUT_OFF, "CachedEntity>Viewers.includes", returns(false)),
    A_FIELD_IS_OVERLOOKED(
            "I1",
            STOP,
            "ChunkLayout.add",
            skippedIf(call -> String.valueOf(call.argument(1)).endsWith(".badge"))),
    REMOVALS_ARE_NOT_APPLIED(
            "I1",
            PLAY,
            "MapField.receive",
            skippedIf(call -> !call.argument(1).getClass().getSimpleName().equals("EncodedEntry"))),
    OWNER_IS_NOT_APPLIED("I1", PLAY, "ReceivedState>Replica.setOwner", skipped()),
    MAP_WRITE_IS_NOT_SENT("I1", PLAY, "MapField.markUnsent", skipped()),
    DIRTY_VALUE_IS_NOT_SENT("I1", PLAY, "MapField.markDirty", skipped()),
    OLD_SAMPLES_ARE_TAKEN("I1", RESTLESS, "VariableField>ByteReader.readLong", call -> {
        call.proceed();
        return 0L;
    }),
    A_ROUND_SAMPLE_IS_MADE_UP(
            "I1",
            CAMPS,
            "VariableField>ValueType.decode",
            call -> new Vec3(0, 64, 0).equals(call.proceed()) ? new Vec3(0, 32, 0) : call.proceed()),
    PROBE_IS_NOT_TOLD_AT_ALL("I3", PLAY, "CopyProbe.wrote", skipped()),
    NO_GHOSTS_NEAR_A_BORDER("I2", STOP, "Grid.ghostMargin", returns(0f)),
    COPY_STOPS_FOLLOWING("I2", RESTLESS, "Cache>Views.onChanged", skippedIf(call -> call.count() > 100)),
    LISTENERS_ARE_NOT_CALLED("I3", PLAY, "Listener.hear", skipped()),
    CANCELLING_DOES_NOTHING("I3", IN_TURN, "NetworkMap>MapField.subscribe", call -> {
        call.proceed();
        return (Subscription) () -> {};
    }),
    LISTENERS_ARE_CALLED_TWICE("I3", PLAY, "Listener.hear", twice()),
    LISTENERS_RUN_IN_MID_TICK(
            "I3", PLAY, "ReplicatedField>Replica.post", call -> call.run((Runnable) call.argument(1))),
    NO_REPLAY_AT_THE_SPAWN("I3", PLAY, "Replica.isSpawning", returns(false)),
    LEASE_NEVER_LAPSES("I4", CUT_OFF, "Lease.isValid", call -> call.count() > 400 || (Boolean) call.proceed()),
    REMOVAL_DOES_NOTHING("I5", PLAY, "MapEntries.remove", skipped()),
    A_WRITE_DOES_NOTHING("I5", IN_TURN, "MapField.store", skipped()),
    LIMIT_IS_NOT_KEPT("I5", LIMITS, "MapField.requireWithinLimit", skipped()),
    SIZE_IS_WRONG("I5", STOP, "MapEntries.encodedBytes", returns(6)),
    KEYS_ARE_NOT_FOUND("I5", PLAY, "NetworkMap>MapField.peek", returns(null)),
    SIZE_IS_WRONG_ON_A_FEW_COPIES(
            "I5",
            STOP,
            "NetworkMap>MapField.encodedBytes",
            call -> (int) call.proceed() - (call.count() % 7 == 0 ? 1 : 0)),
    ENTRIES_ARE_NOT_FOUND("I5", PLAY, "MapField.holds", returns(false)),
    HISTORY_IS_TOO_SHORT("I5", IN_TURN, "VariableField>FieldLayout.historyTicks", returns(2)),
    ROUNDING_IS_OFF("I5", IN_TURN, "DataSetTraits>Math.round", returns(0L)),
    DRAIN_LEAVES_ENTITIES_BEHIND("I5", STOP, "Departure>List.isEmpty", returns(true)),
    RESTORE_LOADS_NOTHING("I5", STOP, "ReplicatedField.restore", skipped()),
    THROTTLE_KEEPS_ITS_VALUE("I5", PLAY, "PublishedState.releaseThrottled", skipped()),
    ITERATION_GOES_BLANK(
            "I6",
            CUT_OFF,
            "MapField.handOutAll",
            call -> call.count() > 16 ? Arrays.copyOf((Object[]) call.proceed(), 0) : call.proceed()),
    ITERATION_REPEATS_ONE_ENTRY("I6", CUT_OFF, "MapField.handOutAll", call -> {
        Object[] entries = (Object[]) call.proceed();
        if (call.count() > 16 && entries.length > 1) {
            entries = entries.clone();
            entries[1] = entries[0];
        }
        return entries;
    }),
    AUTHORITY_REFUSES_A_WRITE("I7", IN_TURN, "Replica>Replica.canWrite", returns(false)),
    CALLER_IS_NOT_NAMED("I8", IN_TURN, "RpcField>Caller.name", returns("nobody")),
    HANDLER_IS_NOT_RUN("I8", PLAY, "RpcField.stageOnAuthority", returns((Supplier<Answer>) () -> Answer.RAN)),
    HANDLER_RUNS_TWICE("I8", PLAY, "RpcField.handle", twice()),
    ANYONE_MAY_CALL("I8", PLAY, "RpcRoute.allows", returns(true)),
    NOBODY_MAY_CALL("I8", PLAY, "RpcRoute.allows", returns(false)),
    OUTCOME_IS_NEVER_KNOWN("I8", PLAY, "Result.answer", returns(Answer.LOST)),
    FAILURE_IS_CALLED_SUCCESS(
            "I8",
            BARGAINS,
            "CallTable.answerTo",
            call -> call.proceed().equals(Answer.FAILED) ? Answer.RAN : call.proceed()),
    REFUSAL_LOSES_ITS_REASON("I8", BARGAINS, "RpcField>CallRefusedException.reason", returns("no")),
    ANSWER_IS_WRONG("I8", BARGAINS, "RpcField>ShapedValue.readAs", returns(-1)),
    ANSWERS_ARE_NOT_KEPT("I8", BARGAINS, "CallTable.finish", skipped()),
    CAP_IS_NOT_KEPT("I8", BARGAINS, "CallRates.admit", returns(true)),
    CAP_SHUTS_ALL_OUT("I8", BARGAINS, "CallRates.admit", returns(false)),
    HANDOVER_RESETS_THE_CAP("I8", BARGAINS, "CallRates.inherit", skipped()),
    CALLS_OVERTAKE_AT_A_HANDOVER("I8", BARGAINS, "Outbox.copyTo", skipped()),
    UNRELIABLE_CALLS_ARE_DROPPED("I8", HUMS, "Outbox>Peer.sendUnreliably", skipped()),
    NO_DATAGRAM_IS_EVER_SENT("I8", HUMS, "Schema.hasUnreliable and Outbox>Peer.sendUnreliably", returns(false)),
    NOTICES_ARE_DROPPED("I8", HUMS, "Cache.passUnreliably", skipped()),
    DURABLE_CALLS_DO_NOT_WAIT_FOR_SAVES(
            "I8", ORDERS, "DurableContact>Replica.onceSaved", call -> call.run((Runnable) call.argument(1))),
    DURABLE_ANSWERS_DO_NOT_WAIT_FOR_SAVES(
            "I8",
            ORDERS,
            "DurableContact>Replica.onceSaved",
            call -> ((Replica) call.argument(0)).name().equals("seller")
                    ? call.run((Runnable) call.argument(1))
                    : call.proceed()),
    DURABLE_CALLS_RUN_TWICE("I8", ORDERS, "KeptAnswers.isDue", returns(true)),
    DURABLE_CALLS_ARE_NOT_CARRIED("I8", ORDERS, "Primary>SentCalls.pack", returns(List.of())),
    DURABLE_ANSWERS_ARE_WRONG("I8", ORDERS, "DurableAnswer.answer", returns(Answer.refused(RpcReasons.GONE))),
    OUTCOMES_ARE_HEARD_TWICE("I8", ORDERS, "DurableContact>DurableField.hear", twice()),
    OUTCOMES_ARE_NOT_HEARD("I8", ORDERS, "DurableContact>DurableField.hear", skipped()),
    DESPAWNS_DO_NOT_WAIT("I8", ORDERS, "Binding>ReplicaHost.hasDurableCalls", returns(false)),
    CHOSEN_MEANS_EVERYONE("I8", BARGAINS, "RpcField>PublishedState.emit", with(2, Viewers.EVERYONE)),
    ANSWERS_ARE_NOT_PASSED_ON("I8", STORE, "Feed.pass", skipped()),
    CALLS_ARE_NEVER_RUN("I8", STORE, "CallRouter.runReliable", skipped()),
    HANDOVER_FORGETS_PAST_CALLS("I8", PLAY, "CallTable.inherit", skipped()),
    LATE_RPCS_ARE_DROPPED("I8", PLAY, "ReceivedState.admit", call -> (Boolean) call.proceed() && call.count() != 60),
    DATAGRAMS_RUN_TWICE("I8", PLAY, "*.isFresh", returns(true)),
    AUDIENCE_LETS_ALL_IN("I9", STOP, "Viewers.includes", returns(true)),
    THE_OWNERS_FRAME_IS_SHARED("I9", SHARED_FRAMES, "EntityChange.isInAny", returns(false)),
    OLD_CLIENTS_GET_MAPS("I9", SHARED_FRAMES, "Feed>ClientHello.protocol", returns(21)),
    SECRET_IS_NOT_FORGOTTEN(
            "I9", PLAY, "ReceivedState>ReplicatedField.blank", call -> ((ReplicatedField) call.argument(0)).whole()),
    RANGE_IS_NEVER_LEFT("I9", RESTLESS, "InterestRange.leave", returns(1_000f)),
    GATEWAY_CLAIMS_NO_VERSIONS("I9", STOP, "Gateway>Cache.versionOf", returns(null)),
    HANDOVER_SPAWNS_ANEW("I9", STOP, "CachedEntity.isContinuedBy", returns(false)),
    RANGE_IS_ENTERED_LATE("I9", RESTLESS, "InterestRange.enter", returns(10f)),
    CLAIMS_ARE_BELIEVED("I9", BORDERS, "ViewStarter.mayKeep", returns(true)),
    ENTITIES_HAVE_NO_AUDIENCE("I9", BORDERS, "Audiences>Reach.viewers", returns(Viewers.EVERYONE)),
    SCOPES_ARE_IGNORED("I9", BORDERS, "Audiences>Reach.scope", returns(null)),
    SCOPE_SHUTS_OUT_LATE("I9", BORDERS, "Views>Feed.stopFollowing", skipped()),
    RPCS_ARE_LOST_ON_LEAVING("I8", BORDERS, "Views>Feed.update", skipped()),
    RPCS_ARE_LOST_ON_ENTERING("I8", BORDERS, "Views>Feed.show", with(2, List.of())),
    NEWEST_CHANGES_GO_FIRST("I2", OVERLOAD, "Feed>SendQueue.longestChanged", call -> {
        Field changed = SendQueue.class.getDeclaredField("changed");
        changed.setAccessible(true);
        return ((Set<?>) changed.get(call.argument(0)))
                .stream().reduce((first, second) -> second).orElse(null);
    }),
    SLOW_READERS_ARE_DROPPED("I2", TRICKLE, "Peer>Outflow.acknowledge", returns(false)),
    RECORD_LACKS_ITS_FIELDS("I10", STOP, "Dialect>FieldLayout.persisted", returns(false)),

    WRITES_ARE_NEVER_SAVED("I10", PLAY, "Authority.changed", with(1, false)),
    CHECKPOINTS_COME_LATE("I10", IN_TURN, "Saver>Entry.getValue", call -> (Long) call.proceed() + 9 * Times.SECOND),
    CHECKPOINTS_COME_AT_ONCE("I10", RESTLESS, "Saver>Entry.getValue", returns(0L)),
    HANDOVER_DOES_NOT_SAVE("I10", PLAY, "Saver.saveNow", returns(true)),
    SAVES_PILE_UP("I11", STALL, "Saver.hasRoom", returns(true)),
    REPEATS_PILE_UP("I11", STALL, "RetryGate.whenAnswered", call -> call.run((Runnable) call.argument(1))),
    PROMISES_ARE_NOT_KEPT("I10", STORE, "Saver>Lease.whenValid", skipped()),
    FORMER_NAMES_ARE_IGNORED("I10", BUILDS, "DeclaredMember.formerly", returns(List.of())),
    CLEAN_STOP_DOES_NOT_SAVE("I10", STOP, "Departure>Saver.pendingWork", returns(null)),
    HALTED_NODE_KEEPS_TIMERS("I11", STOP, "Alarm>Subscription.cancel", skipped()),
    CLOSED_FEEDS_ARE_KEPT("I11", RESTARTS, "Feed.end", skipped()),
    HANDOVER_STATE_IS_BLANK(
            "I12",
            STOP,
            "ReplicaHooks.writeHandoverState",
            call -> Collections.nCopies(((List<?>) call.proceed()).size(), new byte[0])),
    NO_TICKS("I13", LOSSES, "ReplicaHooks.ticks", returns(false)),
    NO_GAINED_AUTHORITY("I13", STOP, "ReplicaHooks.gainedAuthority", skipped()),
    NO_LOST_AUTHORITY("I13", STOP, "ReplicaHooks.lostAuthority", skipped()),
    NO_HANDOVER_STATE("I13", STOP, "ReplicaHooks.readHandoverState", skipped()),
    NO_DESPAWN_HOOK("I13", STOP, "ReplicaHooks.despawned", skipped()),
    TICKS_RUN_TWICE("I13", STOP, "ReplicaHooks.tick", twice()),
    LEAVERS_ARE_NOT_ANNOUNCED(
            "I14", PLAY, "Players.raise", skippedIf(call -> call.argument(1) == PlayerEvent.Kind.LEFT)),
    JOINERS_ARE_TOLD_TWICE("I14", STOP, "Players.raise", twice()),
    NOBODY_IS_ASSIGNED("I14", STOP, "Players.raise", skippedIf(call -> call.argument(1) == PlayerEvent.Kind.ASSIGNED)),
    PRESENT_PLAYERS_LOSE_ENTITIES("I14", PLAY, "AbandonedEntities>Primary.ownerSession", returns(-1L)),
    OLD_CONNECTIONS_ARE_NOT_FENCED("I14", DEVICES, "Clients.fence", skipped()),
    KICKS_ARE_FORGOTTEN("I14", KICK, "KickTable.turnsAway", returns(false)),
    LEAVERS_ENTITIES_STAY("I14", PLAY, "AbandonedEntities>Replica.isPersistent", returns(true)),

    A_HANDOVER_DROPS_UNKNOWN_FIELDS("I1", CARRIED, "ForeignField.held", returns(null)),
    A_WRITE_DROPS_UNKNOWN_COMPONENTS("I1", CARRIED, "ForeignField>Translation.replacing", with(2, null)),
    A_SAVE_DROPS_UNKNOWN_FIELDS("I10", CARRIED_IN_SAVES, "ForeignField.held", returns(null)),
    AN_INTEGER_IS_READ_AS_A_FLOAT("I10", RETYPED, "Translation>ShapeChanges.sameBytes", returns(true)),
    COMPONENTS_ARE_READ_BY_PLACE("I10", REORDERED, "Translation>ShapeChanges.sameBytes", returns(true)),
    A_RENAMED_BEHAVIOUR_IS_LEFT_OUT(
            "I10",
            RENAMED_BEHAVIOUR,
            "GameDefinition.componentFor",
            skippedIf(call -> "Hero".equals(call.argument(1)))),
    A_ROLLBACK_LOSES_A_RENAMED_FIELD(
            "I10",
            RENAMED_FIELD,
            "Restoration>ReplicatedField.restore",
            skippedIf(call -> isInteger(call.argument(3), 101))),
    A_RENAMED_FIELD_COMES_BACK_STALE(
            "I10",
            RENAMED_FIELD,
            "Restoration>ReplicatedField.restore",
            call -> isInteger(call.argument(3), 555) ? with(3, integer(101)).apply(call) : call.proceed()),

    BORDERS_ARE_IGNORED("I15", PLACES, "Placement.successor", returns(null)),
    PLACEMENTS_ARE_FORGOTTEN("I15", PLACES, "HandoverPlanner>Primary.placedOn", returns(null)),

    LATE_SPAWNS_STAY("I14", KEYS, "AbandonedEntities>Set.contains", returns(false)),
    AVATARS_STAY_LOADED("I14", KEYS, "AbandonedEntities>Unloads.request", skipped()),
    LOGINS_COME_BEFORE_RESTORES("I14", RETURNS, "Surveyed.common", returns(List.of())),
    RELINQUISHING_DELETES("I10", RETURNS, "Binding.isRelinquished", returns(false)),
    EACH_ASKER_GETS_ITS_OWN(
            "I16",
            KEYS,
            "Loads>EntityId.ofKey",
            call -> new EntityId(((EntityId) call.proceed()).value() + call.count())),
    UNLOADING_DOES_NOT_WAIT("I16", KEYS, "Unloads>PendingSave.then", call -> call.run((Runnable) call.argument(1))),
    A_LOAD_SPAWNS_AFRESH("I16", KEYS, "Restorer>StoredRecord.data", returns(null));

    /** The spec that meets the fault. */
    @SuppressWarnings("ImmutableEnumChecker") // Its lambdas keep no state.
    enum Spec {
        PLAY(new ExpeditionsTest()::rangersPlayThroughHandoversAndReconnects),
        IN_TURN(new ExpeditionsTest()::rangersDoEverythingInTurn),
        CUT_OFF(new ExpeditionsTest()::aWorkerIsCutOff),
        STOP(new ExpeditionsTest()::aWorkerStopsAndAnotherDrains),
        RESTLESS(new ExpeditionsTest()::rangersNeverRest),
        CAMPS(new ExpeditionsTest()::aRangerIsMetAfterManyCamps),
        RESTARTS(new ExpeditionsTest()::aGatewayAndTheCoordinatorRestart),
        DEVICES(new ExpeditionsTest()::playersChangeDevices),
        SHARED_FRAMES(new ExpeditionsTest()::clientsOfOneGatewayMayEachSeeLess),
        KICK(new ExpeditionsTest()::aPlayerMissesAKick),
        BUILDS(new ExpeditionsTest()::buildsMeetAndFollowEachOther),
        LOSSES(new ExpeditionsTest()::answersAreLost),
        STALL(new ExpeditionsTest()::theStoreStalls),
        STORE(new ExpeditionsTest()::theStoreIsSlowAndFails),
        HUMS(new ExpeditionsTest()::pedlarsNodAndHum),
        ORDERS(new ExpeditionsTest()::pedlarsOrder),
        BARGAINS(new ExpeditionsTest()::pedlarsBargain),
        LIMITS(new ExpeditionsTest()::aGiantGoesToTheLimits),
        KEYS(new KeyedLivesTest()::pursesAreLoadedAndUnloaded),
        RETURNS(new KeyedLivesTest()::aPlayerReturnsWhileTheirChestsWorkerIsDown),
        BORDERS(new BordersTest()::beaconsCrossBordersAndAClientLies),
        OVERLOAD(new BordersTest()::beaconsChangeFasterThanALineCarries),
        TRICKLE(new BordersTest()::aLineIsFullForMostOfAMinute),
        CARRIED(new UpgradesTest()::anOlderWorkerHoldsAHeroForAWhile),
        CARRIED_IN_SAVES(new UpgradesTest()::aBuildSavesWhatItDoesNotKnow),
        RETYPED(new UpgradesTest()::aNumberChangesItsType),
        REORDERED(new UpgradesTest()::aRecordIsReordered),
        RENAMED_BEHAVIOUR(new UpgradesTest()::aBehaviourIsRenamed),
        RENAMED_FIELD(new UpgradesTest()::aRenameIsRolledBackAndOutAgain),
        PLACES(new PlacesTest()::cratesMoveAndArePlaced);

        final Trial.Body body;

        Spec(Trial.Body body) {
            this.body = body;
        }
    }

    final String invariant;
    final Spec spec;
    final String site;
    final PlantedCall.Effect effect;

    PlantedFault(String invariant, Spec spec, String site, PlantedCall.Effect effect) {
        this.invariant = invariant;
        this.spec = spec;
        this.site = site;
        this.effect = effect;
    }

    private static PlantedCall.Effect returns(@Nullable Object value) {
        return call -> value;
    }

    private static byte[] integer(int value) {
        ByteWriter out = new ByteWriter();
        out.writeInt(value);
        return out.toByteArray();
    }

    private static boolean isInteger(@Nullable Object body, int value) {
        return Arrays.equals((byte[]) body, integer(value));
    }

    private static PlantedCall.Effect skipped() {
        return returns(null);
    }

    private static PlantedCall.Effect skippedIf(Predicate<PlantedCall> condition) {
        return call -> condition.test(call) ? null : call.proceed();
    }

    private static PlantedCall.Effect twice() {
        return call -> {
            call.proceed();
            return call.proceed();
        };
    }

    private static PlantedCall.Effect with(int argument, @Nullable Object value) {
        return call -> {
            call.arguments().set(argument, value);
            return call.proceed();
        };
    }
}
