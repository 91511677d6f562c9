import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Toolbox, ToolResult } from './endpoints.js';

interface DemoTool {
  definition: Tool;
  run(input: unknown): ToolResult;
}

const answer = (value: unknown): ToolResult => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const refusal = (text: string): ToolResult => ({ content: [{ type: 'text', text }], isError: true });
const mentions = (row: object, words: string): boolean =>
  words
    .toLowerCase()
    .split(/\s+/)
    .every((word) => Object.values(row).join(' ').toLowerCase().includes(word));

function tool<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  run: (input: z.infer<z.ZodObject<Shape>>) => ToolResult,
  annotations: Tool['annotations'] = { readOnlyHint: true },
): DemoTool {
  const schema = z.object(shape);
  return {
    definition: { name, description, inputSchema: z.toJSONSchema(schema) as Tool['inputSchema'], annotations },
    run(input) {
      const parsed = schema.safeParse(input);
      return parsed.success ? run(parsed.data) : refusal(z.prettifyError(parsed.error));
    },
  };
}

const toolbox = (name: string, instructions: string, tools: DemoTool[]): Toolbox => ({
  name,
  instructions: instructions || undefined,
  list: () => ({ tools: tools.map(({ definition }) => definition) }),
  call: (called, input) =>
    tools.find(({ definition }) => definition.name === called)?.run(input) ?? refusal(`There is no tool ${called}`),
});

export const workingDays = (): Toolbox =>
  toolbox('working-days', 'Dates are in the form 2030-01-31.', [
    tool(
      'count_working_days',
      'Counts the weekdays from one date up to another',
      { from: z.iso.date(), to: z.iso.date() },
      ({ from, to }) => {
        let days = 0;
        for (const day = new Date(from); day < new Date(to); day.setUTCDate(day.getUTCDate() + 1))
          days += Number(day.getUTCDay() % 6 > 0);
        return answer({ days });
      },
    ),
  ]);

export function staffOperations(): Toolbox {
  const balances = {
    E1001: { allowance: 200, taken: 64, requested: 0 },
    E1002: { allowance: 200, taken: 152, requested: 16 },
    E1003: { allowance: 120, taken: 20, requested: 0 },
  };
  const rota = { mon: ['E1001'], tue: ['E1002'], wed: ['E1001', 'E1003'], thu: ['E1002'], fri: ['E1003'] };
  const employeeId = z.enum(['E1001', 'E1002', 'E1003']).describe('The staff number');
  const balanceOf = (id: keyof typeof balances): { employeeId: string; hoursAvailable: number } => {
    const { allowance, taken, requested } = balances[id];
    return { employeeId: id, ...balances[id], hoursAvailable: allowance - taken - requested };
  };
  return toolbox('staff-operations', 'Leave is counted in hours. A full working day is 8 hours.', [
    tool('get_balance', 'The holiday hours that an employee has left this year', { employeeId }, (input) =>
      answer(balanceOf(input.employeeId)),
    ),
    tool('get_rota', 'Who is on duty on a weekday', { day: z.enum(['mon', 'tue', 'wed', 'thu', 'fri']) }, ({ day }) =>
      answer({ day, onDuty: rota[day] }),
    ),
    tool(
      'request_leave',
      'Request annual leave for an employee',
      { employeeId, hours: z.number().positive() },
      ({ employeeId: id, hours }) => {
        const { hoursAvailable } = balanceOf(id);
        if (hours > hoursAvailable) return refusal(`Only ${hoursAvailable} hours are available`);
        balances[id].requested += hours;
        return answer(balanceOf(id));
      },
      { readOnlyHint: false, destructiveHint: false },
    ),
  ]);
}

export function serviceDesk(): Toolbox {
  const tickets = [
    { id: 'IT-2041', subject: 'Laptop battery is swollen', queue: 'Hardware', state: 'waiting for parts' },
    { id: 'IT-2057', subject: 'VPN drops every hour', queue: 'Network', state: 'in progress' },
    { id: 'IT-2063', subject: 'Licence for the diagram editor', queue: 'Software', state: 'solved' },
  ];
  return toolbox('service-desk', 'Ticket numbers look like IT-2041.', [
    tool('search_tickets', 'IT tickets that mention all the given words', { words: z.string() }, ({ words }) =>
      answer(tickets.filter((ticket) => mentions(ticket, words))),
    ),
    tool('get_ticket', 'The state and queue of one ticket', { id: z.string() }, ({ id }) => {
      const ticket = tickets.find((candidate) => candidate.id === id);
      return ticket ? answer(ticket) : refusal(`There is no ticket ${id}`);
    }),
  ]);
}

export function handbook(): Toolbox {
  const pages = [
    { title: 'Travel', text: 'Book standard class. Take the train where the journey is under five hours.' },
    { title: 'Working from abroad', text: 'Up to 20 working days a year, agreed with your manager beforehand.' },
    { title: 'Equipment', text: 'Laptops are replaced every four years. Screens are ordered from the Service Desk.' },
  ];
  return toolbox('handbook', 'Pages are short, and a search returns them whole.', [
    tool('list_pages', 'The titles of all handbook pages', {}, () => answer(pages.map(({ title }) => title))),
    tool('search_handbook', 'Handbook pages that mention all the given words', { words: z.string() }, ({ words }) =>
      answer(pages.filter((page) => mentions(page, words))),
    ),
  ]);
}

export function serviceHealth(): Toolbox {
  const services = {
    checkout: { errorPercent: 0.2, p95Ms: 1840, alerts: ['Latency above 1 s for 10 minutes'] },
    catalogue: { errorPercent: 0, p95Ms: 95, alerts: [] },
    payments: { errorPercent: 0.1, p95Ms: 310, alerts: [] },
  };
  const service = z.enum(['checkout', 'catalogue', 'payments']);
  return toolbox('service-health', 'Figures cover the last five minutes.', [
    tool('get_service_health', 'The error rate and latency of one service', { service }, (input) =>
      answer(services[input.service]),
    ),
    tool('list_alerts', 'The alerts that are firing', {}, () =>
      answer(Object.entries(services).flatMap(([name, { alerts }]) => alerts.map((alert) => ({ name, alert })))),
    ),
  ]);
}

export function expenses(employee: string): Toolbox {
  const claims = [{ employee, purpose: 'A train ticket', amount: 42, state: 'paid' }];
  return toolbox('expenses', '', [
    tool('list_claims', 'Expense claims of the signed-in employee, with their state', {}, () => answer(claims)),
    tool(
      'file_claim',
      'File an expense claim with a receipt',
      { purpose: z.string(), amount: z.number().positive() },
      (claim) => answer(claims[claims.push({ employee, ...claim, state: 'waiting' }) - 1]),
      { readOnlyHint: false },
    ),
  ]);
}
