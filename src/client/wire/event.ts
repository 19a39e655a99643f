export interface AgentEvent {
  seq: number
  type: string
  account: string
  [field: string]: unknown
}
