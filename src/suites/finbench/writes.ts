import type { CellTypes } from "../../operations/cell.js";
import type { LdbcOperation } from "../ldbc/workload.js";
import { truncationSigns } from "./truncation.js";

/** A write, with the generator's file of its calls. */
export interface Write extends LdbcOperation {
  /** Without the extension. */
  readonly stream: string;
  /** The file's column for each parameter that it names otherwise than the specification does. */
  readonly headers: Readonly<Record<string, string>>;
  /** What the generator gives besides the parameters. A call that lacks one stores NULL. */
  readonly attributes: CellTypes;
}

export interface WriteCard extends Partial<Pick<Write, "headers" | "attributes" | "procedures" | "standIn">> {
  readonly stream: string;
  readonly description: string;
  readonly parameters: CellTypes;
  /** Those that gain a row. */
  readonly tables?: readonly string[];
}

export function writesOf(kind: "Write" | "ReadWrite", cards: readonly WriteCard[]): Write[] {
  const [prefix, stem] = kind === "Write" ? ["TW", "write"] : ["TRW", "read-write"];
  return cards.map(({ stream, headers, attributes = {}, tables, ...card }, at) => ({
    ...card,
    name: `${prefix}${at + 1}`,
    group: `${stem}s`,
    kind: "write",
    file: `${stem}-${at + 1}`,
    aliases: [`${kind}${at + 1}`, `transaction-${stem}-${at + 1}`],
    stream: `${stream}${kind}${at + 1}`,
    headers: { time: "createTime", ...headers },
    attributes,
    derive: (given) => ({
      ...Object.fromEntries(Object.keys(attributes).map((name) => [name, given[name] ?? null])),
      ...truncationSigns(given),
    }),
    adds: tables && (() => Object.fromEntries(tables.map((table) => [table, 1]))),
  }));
}

function texts(...names: string[]): CellTypes {
  return Object.fromEntries(names.map((name) => [name, "string"]));
}

const TIME = { time: "time" } as const;
export const PAYMENT = { ...TIME, amount: "float" } as const;
export const TRANSFER_ATTRIBUTES = texts("orderNum", "comment", "payType", "goodsType");

/** A write that the specification has for a person and then for a company. */
function forParties(card: (party: string, stem: string) => WriteCard): WriteCard[] {
  return ["Person", "Company"].map((party) => card(party, party.toLowerCase()));
}

const BETWEEN_ACCOUNTS = {
  parameters: { accountId1: "integer", accountId2: "integer", ...PAYMENT },
  headers: { accountId1: "fromId", accountId2: "toId" },
} as const;

export const WRITES = writesOf("Write", [
  {
    stream: "AddPerson",
    description: "add a person",
    parameters: { personId: "integer", personName: "string", isBlocked: "boolean" },
    attributes: { ...TIME, birthday: "time", ...texts("gender", "country", "city") },
    tables: ["Person"],
  },
  {
    stream: "AddCompany",
    description: "add a company",
    parameters: { companyId: "integer", companyName: "string", isBlocked: "boolean" },
    attributes: { ...TIME, ...texts("country", "city", "business", "description", "url") },
    tables: ["Company"],
  },
  {
    stream: "AddMedium",
    description: "add a medium",
    parameters: { mediumId: "integer", mediumType: "string", isBlocked: "boolean" },
    attributes: { ...TIME, lastLoginTime: "time", riskLevel: "string" },
    tables: ["Medium"],
  },
  ...forParties((party, stem) => ({
    stream: `Add${party}OwnAccount`,
    description: `add a ${stem}'s account`,
    parameters: {
      [`${stem}Id`]: "integer",
      accountId: "integer",
      ...TIME,
      accountBlocked: "boolean",
      accountType: "string",
    },
    attributes: { lastLoginTime: "time", ...texts("nickname", "phonenum", "email", "freqLoginType", "accountLevel") },
    tables: ["Account", `${stem}Own`],
  })),
  ...forParties((party, stem) => ({
    stream: `Add${party}ApplyLoan`,
    description: `add a loan that a ${stem} applied for`,
    parameters: { [`${stem}Id`]: "integer", loanId: "integer", loanAmount: "float", balance: "float", ...TIME },
    attributes: { interestRate: "float", ...texts("loanUsage", "org") },
    tables: ["Loan", `${stem}Apply`],
  })),
  {
    stream: "AddPersonInvestCompany",
    description: "add a person's investment",
    parameters: { personId: "integer", companyId: "integer", ...TIME, ratio: "float" },
    headers: { personId: "investorId" },
    tables: ["personInvest"],
  },
  {
    stream: "AddCompanyInvestCompany",
    description: "add a company's investment",
    parameters: { companyId1: "integer", companyId2: "integer", ...TIME, ratio: "float" },
    headers: { companyId1: "investorId", companyId2: "companyId" },
    tables: ["companyInvest"],
  },
  ...forParties((party, stem) => ({
    stream: `Add${party}Guarantee${party}`,
    description: `add a ${stem}'s guarantee for another`,
    parameters: { [`${stem}Id1`]: "integer", [`${stem}Id2`]: "integer", ...TIME },
    headers: { [`${stem}Id1`]: "fromId", [`${stem}Id2`]: "toId" },
    attributes: texts("relation"),
    tables: [`${stem}Guarantee`],
  })),
  {
    stream: "AddAccountTransferAccount",
    description: "add a transfer",
    ...BETWEEN_ACCOUNTS,
    attributes: TRANSFER_ATTRIBUTES,
    tables: ["transfer"],
  },
  { stream: "AddAccountWithdrawAccount", description: "add a withdrawal", ...BETWEEN_ACCOUNTS, tables: ["withdraw"] },
  {
    stream: "AddAccountRepayLoan",
    description: "add a repayment",
    parameters: { accountId: "integer", loanId: "integer", ...PAYMENT },
    headers: { accountId: "account" },
    tables: ["repay"],
  },
  {
    stream: "AddLoanDepositAccount",
    description: "add a deposit",
    parameters: { loanId: "integer", accountId: "integer", ...PAYMENT },
    tables: ["deposit"],
  },
  {
    stream: "AddMediumSigninAccount",
    description: "add a sign-in",
    parameters: { mediumId: "integer", accountId: "integer", ...TIME },
    attributes: texts("location"),
    tables: ["signIn"],
  },
  {
    stream: "DeleteAccount",
    description: "remove an account with its edges and its loans",
    parameters: { accountId: "integer" },
    headers: { time: "deleteTime" },
  },
  { stream: "UpdateAccount", description: "block an account", parameters: { accountId: "integer" }, tables: [] },
  { stream: "UpdatePerson", description: "block a person", parameters: { personId: "integer" }, tables: [] },
]);
