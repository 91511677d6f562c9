// Which other roles can reach the tables. Whoever can write to `keys` can make themselves an admin.
import { sql } from 'drizzle-orm';
import { type Db, rowsOf } from './database.js';
import { idsOf, MIGRATIONS_TABLE, TABLES } from './tables.js';

/** Supabase serves the web as these. */
const WEB_ROLES = ['anon', 'authenticated', 'service_role'];

export interface Grant {
  /** A table or a sequence. Like `role`, it is quoted for use in a statement. */
  relation: string;
  role: string;
  /** Leaves out a group that this replica, owning nothing, has its own rights from. */
  writes: boolean;
  /** To everyone, to a role of the web, or by default privileges to a role whose rights no login inherits. */
  unintended: boolean;
  revocable: boolean;
}

export function readGrants(db: Db): Promise<Grant[]> {
  const tables = idsOf([...TABLES, MIGRATIONS_TABLE]);
  return rowsOf<Grant>(
    db,
    sql`with relations as (
        select oid, relowner, relacl from pg_class where oid in ${tables} or relkind = 'S' and oid in (
          select objid from pg_depend
          where classid = 'pg_class'::regclass and refclassid = 'pg_class'::regclass and refobjid in ${tables})
      ), grants as (
        select oid, relowner, (aclexplode(relacl)).* from relations
        union select oid, relowner, (aclexplode(attacl)).* from relations join pg_attribute on attrelid = oid
      )
      select g.oid::regclass::text as relation, coalesce(quote_ident(r.rolname), 'PUBLIC') as role,
        bool_or(privilege_type <> 'SELECT') and (grantee = 0 or not pg_has_role(grantee, 'usage')
          or pg_has_role(relowner, 'usage')) as writes,
        pg_has_role(relowner, 'usage') as revocable,
        grantee = 0 or r.rolname in ${WEB_ROLES} or (
          grantee in (select (aclexplode(defaclacl)).grantee from pg_default_acl)
          and not exists (
            select from pg_roles login
            where rolcanlogin and not rolsuper and login.oid <> relowner and pg_has_role(login.oid, grantee, 'usage'))
        ) as unintended
      from grants g left join pg_roles r on r.oid = grantee
      where grantee <> relowner and r.rolname is distinct from current_user and r.rolsuper is not true
      group by g.oid, relowner, grantee, r.rolname order by 2, 1`,
  );
}

export const rolesOf = (grants: Grant[]): string[] => [...new Set(grants.map(({ role }) => role))];

/** Leaves what an operator gave to a role for backups or for replicas. Returns the roles that lost something. */
export async function closeTables(tx: Db): Promise<string[]> {
  const open = (await readGrants(tx)).filter(({ unintended, revocable }) => unintended && revocable);
  for (const { relation, role } of open) await tx.execute(sql.raw(`revoke all on ${relation} from ${role} cascade`));
  return rolesOf(open);
}
