package dev.replicheck.specs.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.edit.Clones;
import dev.replicheck.runtime.edit.EditedSlice;
import dev.replicheck.runtime.edit.Editor;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.entity.EntityRef;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.slice.Format;
import dev.replicheck.runtime.slice.SliceInstance;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.specs.entity.Parts.Everything;
import dev.replicheck.specs.entity.Parts.Health;
import dev.replicheck.specs.entity.Parts.Stop;
import dev.replicheck.specs.entity.Parts.Turret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("E8")
class EditingTest {
    private static final String MAX = "hull/Health.max";

    @TempDir
    Path folder;

    private Editor editor;
    private EditedSlice tug;

    @BeforeEach
    void openATug() throws IOException {
        Files.writeString(folder.resolve("tug.xml"), "<slice><entity name='hull'><Health max='1'/></entity></slice>");
        editor = new Editor(SliceLibrary.inFolder(Parts.TYPES, folder));
        tug = editor.open("tug");
    }

    @Test
    void editsAreUndoneAndRedoneInOrder() {
        tug.set(MAX, 2);
        tug.removeEntity("hull");

        editor.undo();
        assertThat(tug.get(MAX)).isEqualTo(2);
        editor.undo();
        assertThat(tug.get(MAX)).isEqualTo(1);
        assertThat(editor.undo()).isFalse();

        editor.redo();
        assertThat(tug.get(MAX)).isEqualTo(2);
        assertThat(editor.nextRedo()).contains("remove hull");
    }

    @Test
    void aBatchIsOneStepAcrossSlices() {
        // docs:begin editing
        Editor editor = new Editor(SliceLibrary.inFolder(Parts.TYPES, folder));
        EditedSlice tug = editor.open("tug");
        EditedSlice convoy = editor.create("convoy", Format.JSON);

        editor.batch("add two tugs", () -> {
            convoy.addInstance("first", "tug");
            convoy.addInstance("second", "tug");
            convoy.set("first/hull/Health.max", 500); // an override
            tug.set("hull/Health.max", 80); // reaches the second tug only
        });
        editor.undo();
        editor.redo();
        editor.save();
        // docs:end editing

        SliceInstance saved =
                Parts.instantiate(SliceLibrary.inFolder(Parts.TYPES, folder).load("convoy"));
        assertThat(saved.get("first/hull", Health.class).max).isEqualTo(500);
        assertThat(saved.get("second/hull", Health.class).max).isEqualTo(80);
        assertThat(editor.unsaved()).isEmpty();

        editor.undo();
        assertThat(convoy.snapshot().paths()).isEmpty();
        assertThat(tug.get(MAX)).isEqualTo(1);
        assertThat(editor.unsaved()).containsExactly("tug", "convoy");
    }

    @Test
    void aNewEditDropsTheRedoHistoryButARefusedOrEmptyOneDoesNot() {
        tug.set(MAX, 2);
        editor.undo();

        tug.set(MAX, 1);
        assertThatThrownBy(() -> tug.set(MAX, 0)).hasMessage(MAX + ": must be from 1 to 1000 but is 0");
        assertThat(editor.nextRedo()).isPresent();

        tug.set(MAX, 3);
        assertThat(editor.redo()).isFalse();
        assertThat(tug.get(MAX)).isEqualTo(3);
    }

    @Test
    void aBatchThatFailsKeepsNothing() {
        assertThatThrownBy(() -> editor.batch("two edits", () -> {
                    tug.set(MAX, 2);
                    tug.addEntity("hull");
                }))
                .hasMessage("hull: there is already an entity of this name");

        assertThat(tug.get(MAX)).isEqualTo(1);
        assertThat(editor.nextUndo()).isEmpty();
    }

    @Test
    void aSaveDoesNotWriteOverSomeoneElsesChange() throws IOException {
        tug.set(MAX, 2);
        Files.writeString(folder.resolve("tug.xml"), "<slice/>");

        assertThatThrownBy(editor::save).hasMessageContaining("the file of 'tug' has changed since it was opened");
        assertThat(folder.resolve("tug.xml")).hasContent("<slice/>");
    }

    @Test
    @Tag("E7")
    void aCloneIsDeepWithFreshIdsAndItsInnerReferencesRemapped() {
        Entity hull = new Entity(new EntityId(1), "hull").add(new Health());
        Turret turret = new Turret();
        turret.guards = new EntityRef<>(hull.id());
        Everything cargo = new Everything();
        cargo.friend = new EntityRef<>(new EntityId(99));
        cargo.route.add(new Stop("home", Vec3.ZERO, new EntityRef<>(hull.id()), new ArrayList<>()));
        Entity deck = new Entity(new EntityId(2), "deck").add(turret).add(cargo);

        List<Entity> copies = Clones.of(Parts.TYPES, List.of(hull, deck), Parts.idsFrom(11));
        cargo.route.get(0).loads().add(Parts.Cargo.ORE);

        EntityId hullCopy = new EntityId(11);
        Everything cargoCopy = copies.get(1).get(Everything.class);
        assertThat(copies).extracting(Entity::id).containsExactly(hullCopy, new EntityId(12));
        assertThat(copies.get(1).get(Turret.class).guards.id()).isEqualTo(hullCopy);
        assertThat(cargoCopy.route).containsExactly(new Stop("home", Vec3.ZERO, new EntityRef<>(hullCopy), List.of()));
        assertThat(cargoCopy.friend.id()).isEqualTo(new EntityId(99));
    }
}
