import './settings.css';
import type { ReactNode } from 'react';
import { Vendor } from '#shared/settings';
import { attempt } from '../app/action';
import { api } from '../app/api';
import { useQuery } from '../app/query';
import { useStatus } from '../app/status';
import { BackupSection } from './BackupSection';
import { Facts, Screen, Section } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Doctor } from './Doctor';
import { Hosts } from './Hosts';
import { KeyField, VENDOR_NAMES } from './KeyField';
import { Prices } from './Prices';
import { SettingField, SettingsContext, SettingSwitch, ThemeField } from './SettingField';
import { VaultSection } from './VaultSection';

export function SettingsScreen(): ReactNode {
  const { data: settings, error } = useQuery('settings.get', {}, ['app']);
  const status = useStatus((state) => state.status);
  if (!settings || !status) return <Notice tone="bad">{error}</Notice>;
  return (
    <Screen title="Settings" beside={<span className="muted">Changes apply as you make them.</span>}>
      <div className="scroll">
        <SettingsContext value={settings}>
          <div className="page">
            <Section
              title="Model"
              hint="Screenshots of the pages that an agent works on go to the vendor of its model. Stored secrets never do."
            >
              <div className="columns">
                <SettingField
                  name="model.id"
                  label="Model"
                  hint="Its vendor follows from the id. A task may name another."
                />
                <SettingField name="model.api_version" label="Gemini API version" />
              </div>
              {Vendor.options.map((vendor) => (
                <div key={vendor} className="columns">
                  <KeyField vendor={vendor} />
                  <SettingField
                    name={`${vendor}.base_url`}
                    label={`${VENDOR_NAMES[vendor]} base URL`}
                    placeholder="The vendor’s own"
                  />
                </div>
              ))}
              <SettingSwitch
                name="model.injection_detection"
                label="Have Gemini look for instructions planted in pages"
              />
              <SettingSwitch
                name="model.store"
                label="Let Google and OpenAI keep each conversation between turns"
                hint="When off, the whole conversation is sent again on every turn."
              />
            </Section>
            <Section title="Limits">
              <div className="columns">
                <SettingField name="concurrency" label="Browsers at once" />
                <SettingField name="cost.daily_usd" label="Dollars a day" />
              </div>
              <div className="columns">
                <SettingField name="retention.days" label="Days to keep screenshots" />
                <SettingField name="retention.gigabytes" label="Gigabytes of screenshots" />
                <SettingField name="retention.run_days" label="Days to keep runs" hint="0 keeps them for good" />
              </div>
            </Section>
            <Section title="Browser and network">
              <SettingField name="browser.path" label="Browser" placeholder="An installed Chrome, Edge or Chromium" />
              <SettingField
                name="egress.url"
                label="Echo service"
                placeholder="Cloudflare’s trace, then country.is"
                hint="Asked through each proxy for its exit address and country."
              />
              <SettingField
                name="tls.certificates"
                label="Extra certificates"
                placeholder="The path of a PEM file"
                hint="For sites, proxies, models and remote hosts under a private authority."
              />
            </Section>
            <Hosts />
            <Section title="Console">
              <div className="columns">
                <ThemeField />
                <span />
              </div>
              <SettingSwitch name="notifications" label="Notify me when a run needs a person" />
            </Section>
            <Prices prices={settings['model.prices']} />
            <Doctor />
            {!status.practice && <VaultSection status={status} />}
            <BackupSection />
            <Section title="About">
              <Facts
                facts={{
                  Version: status.version,
                  'Data folder': (
                    <button
                      type="button"
                      className="link"
                      onClick={() => attempt(api.call('shell.reveal', { path: status.data_dir }))}
                    >
                      {status.data_dir}
                    </button>
                  ),
                }}
              />
            </Section>
          </div>
        </SettingsContext>
      </div>
    </Screen>
  );
}
