package io.ringstore.cli.security;

import io.ringstore.cli.shell.GlobalOptions;
import io.ringstore.cli.shell.JsonObject;
import io.ringstore.cli.shell.Terminal;
import io.ringstore.cli.shell.TextTable;
import io.ringstore.client.AccessClient;
import io.ringstore.client.RingstoreClient;
import io.ringstore.v1.AlterRoleRequest;
import io.ringstore.v1.CreateRoleRequest;
import io.ringstore.v1.DropRoleRequest;
import io.ringstore.v1.Grant;
import io.ringstore.v1.ListRolesRequest;
import io.ringstore.v1.Role;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ringstore access role}. */
@Command(
    name = "role",
    description = "Create, change, list and drop roles: named sets of grants.",
    subcommands = {
      RoleCommand.Create.class,
      RoleCommand.Allow.class,
      RoleCommand.Revoke.class,
      RoleCommand.ListAll.class,
      RoleCommand.Drop.class
    })
final class RoleCommand {
  private RoleCommand() {}

  /** A command that changes a role, and shows it afterwards. */
  abstract static class Change implements Runnable {
    private final GlobalOptions options;

    @Parameters(paramLabel = "ROLE", description = "The role's name.")
    String name = "";

    @Mixin final GrantOptions asked = new GrantOptions();

    Change(GlobalOptions options) {
      this.options = options;
    }

    abstract Role change(AccessClient access);

    @Override
    public void run() {
      try (RingstoreClient client = options.connect()) {
        List<Grant> grants = change(client.access()).getGrantsList();
        options.report(
            "Role " + name + " has " + GrantOptions.text(grants) + ".",
            GrantOptions.json(name, grants));
      }
    }
  }

  @Command(
      name = "create",
      description = "Create a role. A grant ends when its keyspace or table is dropped.",
      footer = {
        "  ringstore access role create checkout --read shop --write shop.orders",
        "  ringstore access role create prometheus --monitor"
      })
  static final class Create extends Change {
    Create(GlobalOptions options) {
      super(options);
    }

    @Override
    Role change(AccessClient access) {
      Role.Builder role = Role.newBuilder().setName(name).addAllGrants(asked.grants());
      return access.createRole(CreateRoleRequest.newBuilder().setRole(role).build());
    }
  }

  @Command(
      name = "grant",
      description = "Add grants to a role.",
      footer = "  ringstore access role grant checkout --write shop.carts")
  static final class Allow extends Change {
    Allow(GlobalOptions options) {
      super(options);
    }

    @Override
    Role change(AccessClient access) {
      return access.alterRole(
          AlterRoleRequest.newBuilder().setName(name).addAllAddGrants(asked.atLeastOne()).build());
    }
  }

  @Command(
      name = "revoke",
      description = "Take grants from a role.",
      footer = "  ringstore access role revoke checkout --write shop.carts")
  static final class Revoke extends Change {
    Revoke(GlobalOptions options) {
      super(options);
    }

    @Override
    Role change(AccessClient access) {
      return access.alterRole(
          AlterRoleRequest.newBuilder()
              .setName(name)
              .addAllRemoveGrants(asked.atLeastOne())
              .build());
    }
  }

  @Command(name = "list", description = "List the roles and their grants.")
  static final class ListAll implements Runnable {
    private final GlobalOptions options;
    private final Terminal terminal;

    ListAll(GlobalOptions options, Terminal terminal) {
      this.options = options;
      this.terminal = terminal;
    }

    @Override
    public void run() {
      List<Role> roles;
      try (RingstoreClient client = options.connect()) {
        roles = client.access().listRoles(ListRolesRequest.getDefaultInstance()).getRolesList();
      }
      if (options.json()) {
        roles.forEach(
            role ->
                terminal.out().println(GrantOptions.json(role.getName(), role.getGrantsList())));
        return;
      }
      TextTable table = new TextTable("Role", "Grants");
      roles.forEach(role -> table.add(role.getName(), GrantOptions.text(role.getGrantsList())));
      table.print(terminal.out());
    }
  }

  @Command(name = "drop", description = "Remove a role that no token has.")
  static final class Drop implements Runnable {
    private final GlobalOptions options;

    @Parameters(paramLabel = "ROLE", description = "The role's name.")
    private String name = "";

    Drop(GlobalOptions options) {
      this.options = options;
    }

    @Override
    public void run() {
      try (RingstoreClient client = options.connect()) {
        client.access().dropRole(DropRoleRequest.newBuilder().setName(name).build());
      }
      options.report("Role " + name + " is gone.", new JsonObject().put("dropped", name));
    }
  }
}
