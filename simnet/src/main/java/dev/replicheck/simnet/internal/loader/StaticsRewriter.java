package dev.replicheck.simnet.internal.loader;

import static org.objectweb.asm.Opcodes.*;

import dev.replicheck.simnet.internal.agent.Code;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Takes the initialisation of a class away from the JVM, so that it can happen once for each process, and so that a
 * thread which waits for it waits in the simulation.
 *
 * <p>The initialiser becomes an ordinary method. A guard runs it wherever the JVM would: at the head of constructors and
 * static methods, and ahead of any other use of a static field. Another method erases the fields. An interface cannot
 * have fields that change, so its fields and its guard move to a holder class beside it.
 */
final class StaticsRewriter {
    static final String INITIALISE = "$clinit";
    static final String ERASE = "$erase";
    static final String GUARD = "$ensure";
    static final String HOLDER = "$$Statics";

    private static final String READY = "$ready";
    private static final int HIDDEN = ACC_STATIC | ACC_SYNTHETIC;

    private final ClassNode type;
    private final @Nullable ClassFacts own;
    private final Set<String> guardedInThisBlock = new HashSet<>();

    /** {@code facts} are of the class of this name on the class path. Unless it {@code resets}, this is another. */
    StaticsRewriter(ClassNode type, @Nullable ClassFacts facts, boolean resets) {
        this.type = type;
        own = resets ? facts : null;
        if (!resets && facts != null && facts.resets() && !facts.isInterface()) {
            // Its users cannot tell which copy they will get. The JVM initialises this one when the guard is called.
            type.visitMethod(ACC_PUBLIC | HIDDEN, guardName(facts), "()V", null, null)
                    .visitInsn(RETURN);
        }
    }

    static @Nullable String interfaceHeldBy(String name) {
        return name.endsWith(HOLDER) ? name.substring(0, name.length() - HOLDER.length()) : null;
    }

    static byte[] holderOf(ClassFacts held) {
        ClassNode holder = new ClassNode();
        holder.visit(V1_8, ACC_PUBLIC | ACC_SYNTHETIC, held.name() + HOLDER, null, "java/lang/Object", null);
        for (FieldNode field : held.fields()) {
            if (ClassFacts.isState(field)) {
                holder.visitField(ACC_PUBLIC | ACC_STATIC, field.name, field.desc, null, null);
            }
        }
        addGuardAndEraser(holder, held);
        return Code.bytesOf(holder, ClassWriter.COMPUTE_MAXS);
    }

    /** Code may jump to here, past the guards so far. */
    void enterBlock() {
        guardedInThisBlock.clear();
    }

    /** Guards one use of a static field that {@code declarer} has. */
    void guard(MethodNode method, FieldInsnNode use, ClassFacts declarer, FieldNode field) {
        if (!declarer.resets() || !ClassFacts.isState(field)) {
            return;
        }
        boolean guardedAtTheHead = own != null && declarer.name().equals(own.name()) && runsInitialised(method);
        if (!guardedAtTheHead && guardedInThisBlock.add(declarer.name())) {
            // Through the class that the code names, which it is sure to have access to.
            method.instructions.insertBefore(use, guardCall(declarer, use.owner));
        }
        if (declarer.isInterface()) {
            use.owner = declarer.name() + HOLDER;
        }
    }

    /** Call this last. */
    void finish() {
        if (own == null) {
            return;
        }
        MethodNode initialiser = null;
        for (MethodNode method : type.methods) {
            if (method.name.equals("<clinit>")) {
                initialiser = method;
            } else if (runsInitialised(method) && method.instructions.size() > 0) {
                method.instructions.insert(guardCall(own, type.name));
            }
        }
        if (initialiser == null) {
            initialiser = (MethodNode) type.visitMethod(0, INITIALISE, "()V", null, null);
            initialiser.visitInsn(RETURN);
        }
        initialiser.name = INITIALISE;
        initialiser.access = ACC_PRIVATE | HIDDEN;
        if (own.isInterface()) {
            type.version = (type.version & 0xffff) < V1_8 ? V1_8 : type.version;
            return;
        }
        for (FieldNode field : type.fields) {
            if (ClassFacts.isState(field) && own.field(field.name) != null) {
                field.access &= ~ACC_FINAL;
            }
        }
        addGuardAndEraser(type, own);
    }

    private static boolean runsInitialised(MethodNode method) {
        return method.name.startsWith("<") || ((method.access & ACC_STATIC) != 0 && !method.name.startsWith("$jacoco"));
    }

    private static MethodInsnNode guardCall(ClassFacts declarer, String through) {
        String owner = declarer.isInterface() ? declarer.name() + HOLDER : through;
        return new MethodInsnNode(INVOKESTATIC, owner, guardName(declarer), "()V", false);
    }

    /** Each class has its own, so that a subclass's guard hides none. */
    private static String guardName(ClassFacts declarer) {
        return GUARD + Integer.toHexString(declarer.name().hashCode());
    }

    private static void addGuardAndEraser(ClassNode holder, ClassFacts facts) {
        holder.visitField(ACC_PRIVATE | ACC_TRANSIENT | HIDDEN, READY, "Z", null, null);
        MethodVisitor guard = holder.visitMethod(ACC_PUBLIC | HIDDEN, guardName(facts), "()V", null, null);
        Label ready = new Label();
        guard.visitFieldInsn(GETSTATIC, holder.name, READY, "Z");
        guard.visitJumpInsn(IFNE, ready);
        guard.visitLdcInsn(Type.getObjectType(holder.name));
        Code.probe("initialise", "(Ljava/lang/Class;)Z").accept(guard);
        guard.visitFieldInsn(PUTSTATIC, holder.name, READY, "Z");
        guard.visitLabel(ready);
        guard.visitFrame(F_NEW, 0, new Object[0], 0, new Object[0]);
        guard.visitInsn(RETURN);

        MethodVisitor eraser = holder.visitMethod(ACC_PRIVATE | HIDDEN, ERASE, "()V", null, null);
        for (FieldNode field : facts.fields()) {
            if (ClassFacts.isState(field)) {
                pushFirstValue(eraser, field);
                eraser.visitFieldInsn(PUTSTATIC, holder.name, field.name, field.desc);
            }
        }
        eraser.visitInsn(ICONST_0);
        eraser.visitFieldInsn(PUTSTATIC, holder.name, READY, "Z");
        eraser.visitInsn(RETURN);
    }

    private static void pushFirstValue(MethodVisitor code, FieldNode field) {
        if (field.value != null) {
            code.visitLdcInsn(field.value);
            return;
        }
        code.visitInsn(
                switch (Type.getType(field.desc).getSort()) {
                    case Type.OBJECT, Type.ARRAY -> ACONST_NULL;
                    case Type.LONG -> LCONST_0;
                    case Type.DOUBLE -> DCONST_0;
                    case Type.FLOAT -> FCONST_0;
                    default -> ICONST_0;
                });
    }
}
